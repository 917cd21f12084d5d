// libgcc's unwinder does the walking. It promises nothing to signal handlers,
// so each way that it can fail has an answer here:
//
// - It sets itself up on first use: unwinder_prepare() is that use.
// - It may hold a lock or a half-written cache, and the loader a half-written
//   list, when the signal lands in either. Such a sample gets one frame only.
// - Before GCC 12 and glibc 2.35 it takes the loader's lock, and up to GCC 12
//   one of its own if a JIT has registered code. If it blocks, the clock thread
//   signals again, and the walk is abandoned if it is still waiting.
// - Wrong unwind tables, as in hand-written assembly, make it read wild
//   addresses. A fault also abandons the walk.
//
// It allocates only for frames that a JIT has registered.
#define _GNU_SOURCE
#include "sampler.h"

#ifdef HAVE_SAMPLER

#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unwind.h>

#include "sampler_guard.h"
#include "sampler_journal.h"
#include "sampler_libraries.h"
#include "sampler_syscall.h"
#include "sampler_unwind.h"

enum { MAX_FRAMES = 4096, SEEN_BITS = 1 << 16 };

typedef struct {
  uintptr_t ip;
  uintptr_t sp;
  native_frame frame;
  uintptr_t into_function;
  bool was_interrupted; // so `ip` is no return address
} walked_frame;

static struct {
  native_frame eval;
  code_position start;
  atomic_bool is_active;
  // The last whole stack, outermost first. Most of the next will be the same.
  walked_frame outer[MAX_FRAMES];
  size_t outer_count;
  size_t valid_count; // how many of those are still on the stack
  size_t joined_count;
  walked_frame inner[MAX_FRAMES]; // innermost first
  size_t inner_count;
  native_frame result[MAX_FRAMES];
  uint8_t seen[SEEN_BITS / 8];
} walk;

bool is_unwinding(void) {
  return atomic_load(&walk.is_active);
}

// A frame is still there if its return address is, and those of all outside it.
static void check_outer_frames(uintptr_t sp) {
  size_t count = 0;
  for (; count < walk.outer_count; count++) {
    const walked_frame *frame = &walk.outer[count];
    if (frame->was_interrupted || frame->sp <= sp ||
        ((const uintptr_t *)frame->sp)[-1] != frame->ip) {
      break;
    }
  }
  walk.valid_count = count;
}

static _Unwind_Reason_Code on_frame(struct _Unwind_Context *context,
                                    void *unused) {
  (void)unused;
  int was_interrupted = 0;
  const uintptr_t ip = _Unwind_GetIPInfo(context, &was_interrupted);
  const uintptr_t sp = _Unwind_GetCFA(context);
  if (ip == 0 || walk.inner_count == MAX_FRAMES) {
    return _URC_END_OF_STACK;
  }
  if (walk.inner_count == 0 && (ip != walk.start.pc || !was_interrupted)) {
    return _URC_NO_REASON; // still the handler's own frames
  }
  while (walk.valid_count > 0 && walk.outer[walk.valid_count - 1].sp < sp) {
    walk.valid_count--;
  }
  if (walk.valid_count > 0 && walk.outer[walk.valid_count - 1].sp == sp &&
      walk.outer[walk.valid_count - 1].ip == ip) {
    walk.joined_count = walk.valid_count;
    return _URC_END_OF_STACK;
  }
  const uintptr_t inside = ip - !was_interrupted;
  const walked_frame frame = {ip, sp, locate_address(inside),
                              inside - _Unwind_GetRegionStart(context),
                              was_interrupted != 0};
  walk.inner[walk.inner_count++] = frame;
  return _URC_NO_REASON;
}

// Frames are named by where their function starts, so that equal stacks have
// equal bytes. The unwinder knows that only for frames that it got past.
static void keep_inner_frames(bool is_whole) {
  for (size_t i = 0; i < walk.inner_count; i++) {
    walked_frame *frame = &walk.inner[i];
    if ((is_whole || i + 1 < walk.inner_count) &&
        frame->into_function <= frame->frame.offset) {
      frame->frame.offset -= (uint32_t)frame->into_function;
    }
  }
  walk.outer_count = walk.joined_count;
  if (walk.outer_count + walk.inner_count > MAX_FRAMES) {
    walk.outer_count = 0;
  }
  for (size_t i = walk.inner_count; i-- > 0;) {
    walk.outer[walk.outer_count++] = walk.inner[i];
  }
}

static bool is_eval(native_frame frame) {
  return frame.library == walk.eval.library && frame.offset == walk.eval.offset;
}

// Returns whether this is R's own function, and has been in the journal before.
static bool is_old_news(native_frame frame) {
  if (frame.library != walk.eval.library) {
    return false;
  }
  const uint32_t bit = frame.offset / 16 % SEEN_BITS;
  const uint8_t mask = (uint8_t)(1U << bit % 8);
  const bool was_seen = (walk.seen[bit / 8] & mask) != 0;
  walk.seen[bit / 8] |= mask;
  return was_seen;
}

// Nearly all of a stack is the evaluator calling itself. The journal needs each
// such stretch once, to learn which functions are the evaluator's.
static span shortened_stack(void) {
  size_t size = 0;
  size_t last_eval = 0;
  bool is_news = true;
  for (size_t i = walk.outer_count; i-- > 0;) {
    const native_frame frame = walk.outer[i].frame;
    if (!is_eval(frame)) {
      is_news |= last_eval == 0 || !is_old_news(frame);
    } else if (is_news) {
      last_eval = size + 1;
      is_news = false;
    } else {
      size = last_eval;
      continue;
    }
    walk.result[size++] = frame;
  }
  return (span){(const char *)walk.result, size * sizeof walk.result[0]};
}

static void walk_stack(void) {
  if (libraries_refresh()) {
    walk.outer_count = 0;
  }
  check_outer_frames(walk.start.sp);
  (void)_Unwind_Backtrace(on_frame, NULL);
}

// Our own signal is let in, for the clock thread to end a deadlock with.
static void walk_guarded(int signal) {
  sigset_t ours;
  sigset_t before;
  (void)sigemptyset(&ours);
  (void)sigaddset(&ours, signal);
  atomic_store(&walk.is_active, true);
  (void)pthread_sigmask(SIG_UNBLOCK, &ours, &before);
  (void)run_guarded(walk_stack);
  (void)pthread_sigmask(SIG_SETMASK, &before, NULL);
  atomic_store(&walk.is_active, false);
}

span unwind_native(const ucontext_t *context, int signal) {
  const code_position at = interrupted_position(context);
  if (is_in_runtime(at.pc)) {
    walk.result[0] = locate_address(at.pc);
    return (span){(const char *)walk.result, sizeof walk.result[0]};
  }
  if (_r_debug.r_state == RT_DELETE) {
    return SPAN_OF("");
  }
  walk.start = at;
  walk.inner_count = 0;
  walk.joined_count = 0;
  walk_guarded(signal);
  keep_inner_frames(walk.joined_count > 0);
  return shortened_stack();
}

static _Unwind_Reason_Code skip_frame(struct _Unwind_Context *context,
                                      void *unused) {
  (void)context;
  (void)unused;
  return _URC_NO_REASON;
}

void unwinder_prepare(uintptr_t eval) {
  (void)_Unwind_Backtrace(skip_frame, NULL);
  libraries_reset();
  walk.eval = locate_address(eval);
  walk.outer_count = 0;
  memset(walk.seen, 0, sizeof walk.seen);
  journal_add(EVENT_EVALUATOR,
              (span){(const char *)&walk.eval, sizeof walk.eval});
}

#endif
