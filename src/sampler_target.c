#define _GNU_SOURCE
#include "sampler.h"

#ifdef HAVE_SAMPLER

#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "sampler_interrupt.h"
#include "sampler_journal.h"
#include "sampler_system.h"
#include "sampler_target.h"
#include "sampler_unwind.h"

// A thread that has run this long is not in the call that it was finishing: a
// handler of R's has jumped out of ours.
static const double longest_run_in_wait = 0.5e-3;

// No sample takes this long. The retries are few, since signals queue up while
// the profiled code blocks ours.
static const double longest_handler = 5e-3;
enum { MOST_RETRIES = 3 };

typedef enum { TICK_READY, TICK_SIGNALLED, TICK_IN_WAIT } tick_state;

static struct {
  bool is_open;
  bool signals_waits;
  int signal;
  pid_t process;
  pid_t id;
  pthread_t thread;
  clockid_t clock;
  int state_file;
  atomic_int processor;
  _Atomic tick_state state;
  _Atomic double cpu_in_wait; // when it was last known to wait
  thread_state observation;
  bool has_given_way;
  int retries;
  double cpu_when_late;
} target;

bool target_open(int signal, bool signals_waits) {
  target.signal = signal;
  target.signals_waits = signals_waits;
  target.process = getpid();
  target.id = (pid_t)syscall(SYS_gettid);
  target.thread = pthread_self();
  (void)pthread_getcpuclockid(target.thread, &target.clock);
  atomic_store(&target.processor, -1);
  target.state_file = open("/proc/thread-self/syscall", O_RDONLY | O_CLOEXEC);
  target.is_open = target.state_file >= 0;
  return target.is_open &&
         read_thread_state(target.state_file, &target.observation);
}

static void send_signal(const thread_state *state) {
  sigset_t none;
  (void)sigemptyset(&none);
  // Ours would go first, and the kernel would hand the other to another thread.
  // One that R's thread blocks stays pending, so this gives way only once.
  target.has_given_way = !target.has_given_way && !state->is_blocked &&
                         is_other_signal_due(&none, target.signal);
  if (target.has_given_way) {
    return;
  }
  atomic_store(&target.state, TICK_SIGNALLED);
  target.cpu_when_late = 0;
  relay_interrupts(is_select(state->number));
  if (syscall(SYS_tgkill, target.process, target.id, target.signal) != 0) {
    target_acknowledge();
  }
  // R may have entered select() in between.
  relay_interrupts(false);
}

static bool is_still_in_wait(const thread_state *state) {
  if (is_in_resumed_call(state)) {
    atomic_store(&target.cpu_in_wait, clock_seconds(target.clock));
    return true;
  }
  return atomic_load(&target.state) == TICK_IN_WAIT && !state->is_blocked &&
         clock_seconds(target.clock) <
             atomic_load(&target.cpu_in_wait) + longest_run_in_wait;
}

// The unwinder may be waiting for a lock that the interrupted code holds.
static void free_blocked_unwinder(void) {
  thread_state state;
  if (read_thread_state(target.state_file, &state) &&
      state.number == SYS_futex && is_unwinding()) {
    (void)pthread_sigqueue(target.thread, target.signal, (union sigval){0});
  }
}

// Ctrl-C can jump out of our handler before its first instruction.
static bool is_signal_lost(void) {
  const double cpu = clock_seconds(target.clock);
  thread_state state;
  if (target.cpu_when_late == 0) {
    target.cpu_when_late = cpu;
    return false;
  }
  return cpu > target.cpu_when_late + longest_handler ||
         (read_thread_state(target.state_file, &state) &&
          is_select(state.number));
}

void target_tick(void) {
  if (is_unwinding()) {
    free_blocked_unwinder();
    return;
  }
  if (atomic_load(&target.state) != TICK_SIGNALLED) {
    target.retries = 0;
  } else if (target.retries < MOST_RETRIES && is_signal_lost()) {
    target.retries++;
  } else {
    relay_interrupts(false);
    return;
  }
  const reading wait = {.wall = wall_clock(),
                        .run = atomic_load(&journal->run)};
  thread_state *state = &target.observation;
  (void)read_thread_state(target.state_file, state);
  state->wall = wait.wall;
  if (is_still_in_wait(state)) {
    journal_add_reading(EVENT_SAME_WAIT, &wait);
  } else if (state->is_blocked && !target.signals_waits) {
    journal_add_reading(EVENT_UNSEEN_WAIT, &wait);
  } else {
    send_signal(state);
  }
}

int target_processor(void) {
  return atomic_load(&target.processor);
}

thread_state target_observation(void) {
  atomic_store(&target.processor, sched_getcpu());
  return atomic_load(&target.state) == TICK_SIGNALLED ? target.observation
                                                      : (thread_state){0};
}

void target_acknowledge(void) {
  atomic_store(&target.state, TICK_READY);
}

void target_expect_wait(void) {
  atomic_store(&target.cpu_in_wait, thread_cpu_clock());
  atomic_store(&target.state, TICK_IN_WAIT);
}

void target_end_wait(void) {
  tick_state expected = TICK_IN_WAIT;
  (void)atomic_compare_exchange_strong(&target.state, &expected, TICK_READY);
}

void target_close(void) {
  if (target.is_open) {
    (void)close(target.state_file);
  }
  memset(&target, 0, sizeof target);
}

#endif
