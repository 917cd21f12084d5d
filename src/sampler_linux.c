// The sampler's life cycle and its signal handler.
#define _GNU_SOURCE
#include "sampler.h"

#ifdef HAVE_SAMPLER

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>

#include "sampler_allocations.h"
#include "sampler_guard.h"
#include "sampler_interrupt.h"
#include "sampler_journal.h"
#include "sampler_readings.h"
#include "sampler_stack.h"
#include "sampler_system.h"
#include "sampler_target.h"
#include "sampler_ticker.h"
#include "sampler_unwind.h"

// R's call into fork() is among a stack's first few frames.
enum { FORK_FRAMES_BYTES = 64 };

// Shared between R's thread and its handler, and no other thread.
static volatile struct {
  sampler_settings settings;
  int signal; // 0 unless our handler is installed
  pthread_t r_thread;
  bool is_child;
  bool is_timing;
  bool is_forking_worker;
  bool is_trace_expected;
} sampler;

// A forked child outlives the recording if it is one of a cluster's.
static bool is_timing(void) {
  return sampler.is_timing && !atomic_load(&journal->is_over);
}

static int32_t add_native_stack(const ucontext_t *context) {
  return sampler.settings.evaluator == 0
             ? 0
             : journal_add_stack(EVENT_NATIVE,
                                 unwind_native(context, sampler.signal));
}

static void on_allocation(const ucontext_t *context) {
  allocation record;
  const bool is_caught = catch_allocation(&record);
  if (!is_timing()) {
    allocations_pause();
    return;
  }
  if (is_caught && record.bytes > 0) {
    const reading caught = add_reading(
        EVENT_ALLOCATION,
        (reading){.bytes = record.bytes,
                  .native = add_native_stack(context),
                  .flags = sampler.is_trace_expected ? READING_OURS : 0});
    allocations_learn(&record, &caught);
  }
  if (is_caught && is_trace_due()) {
    add_trace(record.functions);
  }
}

static void on_tick(const ucontext_t *context, interruption what,
                    double signalled) {
  if (is_timing()) {
    add_reading(EVENT_SAMPLE,
                (reading){.wall = signalled,
                          .native = add_native_stack(context),
                          .flags = what.is_waiting ? READING_WAITING : 0});
    allocations_resume();
  }
}

static void on_signal(int signal, siginfo_t *info, void *context) {
  if (!pthread_equal(pthread_self(), sampler.r_thread)) {
    return;
  }
  if (is_unwinding()) {
    if (info->si_code != SI_QUEUE) {
      // A tick that came while an allocation was being recorded.
      target_acknowledge();
    } else if (is_waiting_for_lock(context)) {
      // Had the unwinder got the lock meanwhile, leaving would keep it forever.
      abandon_guarded_step();
    }
    return;
  }
  const int saved_errno = errno;
  const bool is_tick = info->si_code == SI_TKILL;
  defer_interrupts();
  const thread_state before = target_observation();
  const interruption what = inspect_interruption(context, &before);
  if (is_tick) {
    on_tick(context, what, before.wall);
  } else {
    on_allocation(context);
  }
  const bool is_resumed = needs_resuming(context, what, signal);
  if (is_tick) {
    (is_resumed ? target_expect_wait : target_acknowledge)();
  }
  if (is_resumed) {
    resume_call(context, what);
    target_end_wait();
  }
  errno = saved_errno;
}

static void block_signal(int how) {
  sigset_t ours;
  (void)sigemptyset(&ours);
  (void)sigaddset(&ours, sampler.signal);
  (void)pthread_sigmask(how, &ours, NULL);
}

// R's handler puts itself back on SIGPROF each time, so we need another signal.
static bool install_handler(void) {
  struct sigaction ours = {.sa_sigaction = on_signal,
                           .sa_flags = SA_SIGINFO | SA_RESTART};
  sigset_t blocked;
  (void)sigfillset(&ours.sa_mask);
  (void)sigdelset(&ours.sa_mask, SIGSEGV);
  (void)sigdelset(&ours.sa_mask, SIGBUS);
  // The handler blocks this one itself, once that is safe.
  (void)sigdelset(&ours.sa_mask, SIGINT);
  (void)pthread_sigmask(SIG_BLOCK, NULL, &blocked);
  for (int signal = SIGRTMIN + 8; signal < SIGRTMAX; signal++) {
    struct sigaction theirs;
    if (sigaction(signal, NULL, &theirs) == 0 && theirs.sa_handler == SIG_DFL &&
        sigismember(&blocked, signal) == 0 &&
        sigaction(signal, &ours, NULL) == 0) {
      sampler.signal = signal;
      return true;
    }
  }
  return false;
}

void sampler_begin(int32_t group, int32_t run) {
  if (sampler.signal == 0 || sampler.is_timing) {
    return;
  }
  sampler_set_run(run);
  block_signal(SIG_BLOCK);
  allocations_resume();
  add_reading(EVENT_BEGIN, (reading){.group = group});
  sampler.is_timing = true;
  ticker_resume();
  block_signal(SIG_UNBLOCK);
}

void sampler_set_run(int32_t run) {
  if (journal != NULL && !sampler.is_child) {
    atomic_store_explicit(&journal->run, run, memory_order_relaxed);
  }
}

void sampler_end(void) {
  if (sampler.is_timing) {
    sampler.is_timing = false;
    ticker_pause();
    block_signal(SIG_BLOCK);
    add_reading(EVENT_END, (reading){0});
    allocations_pause();
    block_signal(SIG_UNBLOCK);
  }
}

// Only parallel's forks go on to run R. Any other is about to exec, and must
// get no thread and no signal.
static void before_fork(void) {
  sampler.is_forking_worker = false;
  if (sampler.signal == 0 || !sampler.settings.follows_forks || !is_timing() ||
      !pthread_equal(pthread_self(), sampler.r_thread)) {
    return;
  }
  block_signal(SIG_BLOCK);
  if (stack_source_is_ours()) {
    reading ignored = {0};
    const span stack = read_r_stack(&ignored);
    const size_t size =
        stack.size < FORK_FRAMES_BYTES ? stack.size : FORK_FRAMES_BYTES;
    sampler.is_forking_worker = memmem(stack.data, size, "mcfork\"", 7) != NULL;
  }
  block_signal(SIG_UNBLOCK);
}

static void prepare_native(void) {
  if (sampler.settings.evaluator != 0) {
    unwinder_prepare(sampler.settings.evaluator);
  }
}

static void in_child(void) {
  if (sampler.signal == 0) {
    return;
  }
  sampler.is_child = true;
  sampler.is_timing = false;
  ticker_forget();
  allocations_pause();
  if (sampler.is_forking_worker && stack_source_enter_child() &&
      ticker_start(sampler.settings, sampler.signal)) {
    journal_enter_child();
    readings_forget();
    prepare_native();
    allocations_enter_child(sampler.signal);
    sampler_begin(0, 0);
  }
}

bool sampler_open(sampler_settings settings, sampler_pipes *for_r) {
  // The C library drops these handlers when this library is unloaded.
  static bool follows_forks = false;
  follows_forks =
      follows_forks || pthread_atfork(before_fork, NULL, in_child) == 0;
  sampler_close();
  readings_forget();
  sampler.settings = settings;
  sampler.r_thread = pthread_self();
  for_r->stacks = stack_source_open();
  for_r->allocations = allocations_open(settings.logs_every_allocation);
  return follows_forks && for_r->stacks >= 0 && for_r->allocations >= 0 &&
         journal_open(settings.backs_off);
}

bool sampler_attach(void) {
  if (!stack_source_attach() || !install_handler()) {
    return false;
  }
  allocations_attach(sampler.signal);
  interrupts_attach(rprof_handler_id());
  prepare_native();
  return ticker_start(sampler.settings, sampler.signal);
}

void sampler_stop(void) {
  sampler_end();
  if (journal != NULL && !sampler.is_child) {
    atomic_store(&journal->is_over, 1);
  }
  ticker_stop();
  if (sampler.signal != 0) {
    interrupts_detach();
  }
}

void sampler_close(void) {
  sampler_stop();
  if (sampler.signal != 0) {
    // Ignoring a signal discards any that is pending, which would kill R.
    (void)signal(sampler.signal, SIG_IGN);
  }
  allocations_close();
  stack_source_close();
  if (sampler.signal != 0) {
    (void)signal(sampler.signal, SIG_DFL);
  }
  journal_close();
  memset((void *)&sampler, 0, sizeof sampler);
}

span sampler_journal(void) {
  return journal_events();
}

bool sampler_has_stacks(void) {
  return stack_source_is_ours();
}

bool sampler_has_allocations(void) {
  return allocations_are_ours();
}

bool sampler_note_collection(void) {
  if (!is_timing()) {
    return false;
  }
  block_signal(SIG_BLOCK);
  add_collection();
  const bool wants_trace = is_trace_due();
  block_signal(SIG_UNBLOCK);
  return wants_trace;
}

void sampler_expect_trace(bool is_expected) {
  sampler.is_trace_expected = is_expected;
  if (is_expected) {
    block_signal(SIG_BLOCK);
    allocations_expect();
    block_signal(SIG_UNBLOCK);
  }
}

double sampler_own_cpu(void) {
  return ticker_cpu();
}

#endif
