#define _GNU_SOURCE
#include "sampler.h"

#ifdef HAVE_SAMPLER

#include <signal.h>
#include <sys/time.h>
#include <ucontext.h>

#include "core_syntax.h"
#include "sampler_guard.h"
#include "sampler_journal.h"
#include "sampler_stack.h"
#include "sampler_tap.h"

enum {
  PIPE_BYTES = 64 << 10,
  // R's handler needs about 11 kB, and formats the stack in the top of it.
  SIDE_STACK_BYTES = 128 << 10,
  SEARCHED_BYTES = 16 << 10,
  // Any period that Rprof() would never set.
  CANARY_SECONDS = 7654321
};

static struct {
  tap log;
  void (*write_stack)(int);
  bool is_ours;
  bool was_dropped;
} source;

static char output[PIPE_BYTES];
static char side_stack[SIDE_STACK_BYTES];

int stack_source_open(void) {
  return tap_open(&source.log) ? source.log.writer : -1;
}

// The timer stays off, but keeps a period of ours. Rprof() overwrites that
// before it closes its file, after which its handler must not be called.
static bool set_canary(void) {
  const struct itimerval canary = {.it_interval.tv_sec = CANARY_SECONDS};
  source.is_ours = setitimer(ITIMER_PROF, &canary, NULL) == 0;
  return stack_source_is_ours();
}

bool stack_source_is_ours(void) {
  struct itimerval timer;
  source.is_ours = source.is_ours && getitimer(ITIMER_PROF, &timer) == 0 &&
                   timer.it_interval.tv_sec == CANARY_SECONDS;
  return source.is_ours;
}

bool stack_source_attach(void) {
  struct sigaction theirs;
  if (!set_canary() || sigaction(SIGPROF, NULL, &theirs) != 0 ||
      theirs.sa_handler == SIG_DFL || theirs.sa_handler == SIG_IGN ||
      !tap_attach(&source.log)) {
    return false;
  }
  source.write_stack = theirs.sa_handler;
  // The header must have arrived, or samples would not either.
  return tap_read(&source.log, output, sizeof output) > 0;
}

bool stack_source_enter_child(void) {
  return tap_renew(&source.log) && set_canary();
}

static void write_stack(void) {
  source.write_stack(SIGPROF);
}

static void write_on_side_stack(void) {
  static ucontext_t caller;
  static ucontext_t side;
  memset(side_stack + SIDE_STACK_BYTES - SEARCHED_BYTES, 0, SEARCHED_BYTES);
  if (getcontext(&side) == 0) {
    side.uc_stack = (stack_t){.ss_sp = side_stack, .ss_size = SIDE_STACK_BYTES};
    side.uc_link = &caller;
    makecontext(&side, write_stack, 0);
    (void)swapcontext(&caller, &side);
  }
}

// R 4.3 and later drop a sample that overflows their buffer, by zeroing its
// first byte. The inner frames are still there, in memory that is ours.
static span find_dropped_sample(void) {
  char *const end = side_stack + SIDE_STACK_BYTES;
  for (char *at = end - SEARCHED_BYTES; at + 1 < end; at++) {
    if (at[0] != '\0' || at[1] < '0' || at[1] > '9') {
      continue;
    }
    at[0] = ':';
    span sample = {at, strnlen(at, (size_t)(end - at))};
    span frames = sample;
    heap_levels levels;
    if (take_levels(&frames, &levels)) {
      // Up to the last frame that is whole.
      while (sample.data + sample.size > frames.data &&
             memcmp(sample.data + sample.size - 2, "\" ", 2) != 0) {
        sample.size--;
      }
      return sample;
    }
  }
  return SPAN_OF("");
}

// Journals the `#File` lines that come first, and returns the sample's line.
static span take_output(void) {
  const span all = {output, tap_read(&source.log, output, sizeof output)};
  span rest = all;
  for (heap_levels levels; rest.size > 0;) {
    span frames = rest;
    if (take_levels(&frames, &levels)) {
      break;
    }
    const char *end = memchr(rest.data, '\n', rest.size);
    rest = span_after(rest,
                      end == NULL ? rest.size : (size_t)(end - rest.data) + 1);
  }
  if (rest.size < all.size) {
    journal_add_files((span){all.data, all.size - rest.size});
  }
  rest.size -= rest.size > 0;
  return rest;
}

span read_r_stack(reading *into) {
  span line = SPAN_OF("");
  bool is_whole = true;
  if (!source.was_dropped) {
    is_whole = run_guarded(write_stack);
    line = take_output();
  }
  if (is_whole && line.size == 0) {
    is_whole = run_guarded(write_on_side_stack);
    line = take_output();
  }
  if (!is_whole) {
    into->flags |= READING_TORN | READING_NO_LEVELS;
    return SPAN_OF("");
  }
  source.was_dropped = line.size == 0;
  if (source.was_dropped) {
    line = find_dropped_sample();
  }
  if (source.was_dropped || (source.log.stream != NULL && is_truncated(line))) {
    into->flags |= READING_DEEP;
  }
  if (!take_levels(&line, &into->levels)) {
    into->flags |= READING_NO_LEVELS;
  }
  return line;
}

void stack_source_close(void) {
  tap_close(&source.log);
  memset(&source, 0, sizeof source);
}

#endif
