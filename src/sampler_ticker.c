#define _GNU_SOURCE
#include "sampler.h"

#ifdef HAVE_SAMPLER

#include <fcntl.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "core_hash.h"
#include "sampler_interrupt.h"
#include "sampler_journal.h"
#include "sampler_system.h"
#include "sampler_ticker.h"
#include "sampler_unwind.h"

// How long the thread sleeps at the least while paused, and at the most before
// it looks whether the process that started the recording has ended it.
static const double shortest_nap = 50e-6;
static const double longest_nap = 0.25;

// A thread that has run this long is not in the call that it was finishing: a
// handler of R's has jumped out of ours.
static const double longest_run_in_wait = 0.5e-3;

// No sample takes this long. The retries are few, since signals queue up while
// the profiled code blocks ours.
static const double longest_handler = 5e-3;
enum { MOST_RETRIES = 3 };

typedef enum { TICK_READY, TICK_SIGNALLED, TICK_IN_WAIT } tick_state;

static struct {
  sampler_settings settings;
  bool is_started;
  pthread_t thread;
  pid_t process;
  pid_t target;
  pthread_t target_thread;
  int signal;
  int state_file;
  atomic_uint should_stop; // a futex word
  _Atomic tick_state state;
  clockid_t target_clock;
  _Atomic double cpu_in_wait; // R's thread's, when it was last known to wait
  thread_state observation;
  bool has_given_way;
  int retries;
  atomic_int target_cpu;
  int avoided_cpu;
  cpu_set_t allowed_cpus;
  double cpu_when_late;
  // Ticks follow a clock that stands still while paused, so that short
  // stretches are sampled evenly. While running this is the wall time at which
  // that clock read 0; while paused, minus its reading.
  _Atomic double origin;
} ticker;

static double active_time(double origin) {
  return origin > 0 ? wall_clock() - origin : -origin;
}

void ticker_resume(void) {
  const double origin = atomic_load(&ticker.origin);
  atomic_store(&ticker.origin, wall_clock() - active_time(origin));
}

void ticker_pause(void) {
  atomic_store(&ticker.origin, -active_time(atomic_load(&ticker.origin)));
}

static void nap(double seconds) {
  seconds = seconds < longest_nap ? seconds : longest_nap;
  const struct timespec length = {0, (long)(seconds * 1e9)};
  (void)syscall(SYS_futex, &ticker.should_stop, FUTEX_WAIT_PRIVATE, 0, &length);
}

static void signal_target(const thread_state *state) {
  sigset_t none;
  (void)sigemptyset(&none);
  // Ours would go first, and the kernel would hand the other to another thread.
  // One that R's thread blocks stays pending, so this gives way only once.
  ticker.has_given_way = !ticker.has_given_way && !state->is_blocked &&
                         is_other_signal_due(&none, ticker.signal);
  if (ticker.has_given_way) {
    return;
  }
  atomic_store(&ticker.state, TICK_SIGNALLED);
  ticker.cpu_when_late = 0;
  relay_interrupts(is_select(state->number));
  if (syscall(SYS_tgkill, ticker.process, ticker.target, ticker.signal) != 0) {
    ticker_acknowledge();
  }
  // R may have entered select() in between.
  relay_interrupts(false);
}

static bool is_still_in_wait(const thread_state *state) {
  if (is_in_resumed_call(state)) {
    atomic_store(&ticker.cpu_in_wait, clock_seconds(ticker.target_clock));
    return true;
  }
  return atomic_load(&ticker.state) == TICK_IN_WAIT && !state->is_blocked &&
         clock_seconds(ticker.target_clock) <
             atomic_load(&ticker.cpu_in_wait) + longest_run_in_wait;
}

// The unwinder may be waiting for a lock that the interrupted code holds.
static void free_blocked_unwinder(void) {
  thread_state state;
  if (read_thread_state(ticker.state_file, &state) &&
      state.number == SYS_futex && is_unwinding()) {
    (void)pthread_sigqueue(ticker.target_thread, ticker.signal,
                           (union sigval){0});
  }
}

// Ctrl-C can jump out of our handler before its first instruction.
static bool is_signal_lost(void) {
  const double cpu = clock_seconds(ticker.target_clock);
  thread_state state;
  if (ticker.cpu_when_late == 0) {
    ticker.cpu_when_late = cpu;
    return false;
  }
  return cpu > ticker.cpu_when_late + longest_handler ||
         (read_thread_state(ticker.state_file, &state) &&
          is_select(state.number));
}

static void tick(void) {
  if (is_unwinding()) {
    free_blocked_unwinder();
    return;
  }
  if (atomic_load(&ticker.state) != TICK_SIGNALLED) {
    ticker.retries = 0;
  } else if (ticker.retries < MOST_RETRIES && is_signal_lost()) {
    ticker.retries++;
  } else {
    relay_interrupts(false);
    return;
  }
  const reading wait = {.wall = wall_clock(),
                        .run = atomic_load(&journal->run)};
  thread_state *state = &ticker.observation;
  (void)read_thread_state(ticker.state_file, state);
  state->wall = wait.wall;
  if (is_still_in_wait(state)) {
    journal_add_reading(EVENT_SAME_WAIT, &wait);
  } else if (state->is_blocked && !ticker.settings.signals_waits) {
    journal_add_reading(EVENT_UNSEEN_WAIT, &wait);
  } else {
    signal_target(state);
  }
}

// From half an interval to one and a half, so that no period in the profiled
// code can fall in step with the samples.
static double next_gap(uint64_t *random) {
  *random += HASH_A;
  const double unit = (double)(hash_mix(*random, *random ^ HASH_B) >> 11) /
                      (double)(UINT64_C(1) << 53);
  return ticker.settings.interval * (double)(1U << journal_back_off()) *
         (0.5 + unit);
}

// A thread that gets its turn only when R blocks would see nothing but waits.
// Neither request needs any privilege.
static void ask_to_be_punctual(void) {
  // By default the kernel may wake a thread 50 microseconds late.
  (void)prctl(PR_SET_TIMERSLACK, 1);
  // From Linux 6.12 on, a thread with a short time slice goes first.
  struct {
    uint32_t size, policy;
    uint64_t flags;
    int32_t nice;
    uint32_t priority;
    uint64_t slice_ns, deadline, period;
  } scheduling = {0};
  if (syscall(SYS_sched_getattr, 0, &scheduling, sizeof scheduling, 0) == 0) {
    scheduling.slice_ns = 100000;
    (void)syscall(SYS_sched_setattr, 0, &scheduling, 0);
  }
}

// On R's processor, each tick would cost R two context switches more.
static void keep_off_target_cpu(void) {
  const int cpu = atomic_load(&ticker.target_cpu);
  if (cpu == ticker.avoided_cpu || cpu < 0) {
    return;
  }
  cpu_set_t others = ticker.allowed_cpus;
  CPU_CLR((size_t)cpu, &others);
  ticker.avoided_cpu = cpu;
  if (CPU_COUNT(&others) > 0) {
    (void)sched_setaffinity(0, sizeof others, &others);
  }
}

static void *run_ticker(void *unused) {
  (void)unused;
  (void)prctl(PR_SET_NAME, "proftree");
  ask_to_be_punctual();
  ticker.avoided_cpu = -1;
  (void)sched_getaffinity(0, sizeof ticker.allowed_cpus, &ticker.allowed_cpus);
  uint64_t random = (uint64_t)(wall_clock() * 1e9);
  double due = next_gap(&random) / 2;
  while (!atomic_load(&ticker.should_stop) && !atomic_load(&journal->is_over)) {
    keep_off_target_cpu();
    const double origin = atomic_load(&ticker.origin);
    const double now = active_time(origin);
    if (origin <= 0) {
      nap(due - now > shortest_nap ? due - now : shortest_nap);
    } else if (now < due) {
      nap(due - now);
    } else {
      tick();
      journal_prepare();
      const double gap = next_gap(&random);
      // Ticks that were missed are not made up for.
      due = (due + gap > now ? due : now) + gap;
    }
  }
  return NULL;
}

bool ticker_start(sampler_settings settings, int signal) {
  ticker_forget();
  ticker.settings = settings;
  ticker.signal = signal;
  atomic_store(&ticker.target_cpu, -1);
  ticker.process = getpid();
  ticker.target = (pid_t)syscall(SYS_gettid);
  ticker.target_thread = pthread_self();
  (void)pthread_getcpuclockid(ticker.target_thread, &ticker.target_clock);
  ticker.state_file = open("/proc/thread-self/syscall", O_RDONLY | O_CLOEXEC);
  if (ticker.state_file < 0) {
    return false;
  }
  sigset_t all;
  sigset_t before;
  (void)sigfillset(&all);
  (void)pthread_sigmask(SIG_SETMASK, &all, &before);
  ticker.is_started =
      read_thread_state(ticker.state_file, &ticker.observation) &&
      pthread_create(&ticker.thread, NULL, run_ticker, NULL) == 0;
  (void)pthread_sigmask(SIG_SETMASK, &before, NULL);
  if (!ticker.is_started) {
    (void)close(ticker.state_file);
  }
  return ticker.is_started;
}

thread_state ticker_observation(void) {
  atomic_store(&ticker.target_cpu, sched_getcpu());
  return atomic_load(&ticker.state) == TICK_SIGNALLED ? ticker.observation
                                                      : (thread_state){0};
}

void ticker_acknowledge(void) {
  atomic_store(&ticker.state, TICK_READY);
}

void ticker_expect_wait(void) {
  atomic_store(&ticker.cpu_in_wait, thread_cpu_clock());
  atomic_store(&ticker.state, TICK_IN_WAIT);
}

void ticker_end_wait(void) {
  tick_state expected = TICK_IN_WAIT;
  (void)atomic_compare_exchange_strong(&ticker.state, &expected, TICK_READY);
}

double ticker_cpu(void) {
  clockid_t clock = 0;
  return ticker.is_started && pthread_getcpuclockid(ticker.thread, &clock) == 0
             ? clock_seconds(clock)
             : 0;
}

void ticker_stop(void) {
  if (ticker.is_started) {
    atomic_store(&ticker.should_stop, 1);
    (void)syscall(SYS_futex, &ticker.should_stop, FUTEX_WAKE_PRIVATE, 1);
    (void)pthread_join(ticker.thread, NULL);
  }
  ticker_forget();
}

void ticker_forget(void) {
  if (ticker.is_started) {
    (void)close(ticker.state_file);
  }
  memset(&ticker, 0, sizeof ticker);
}

#endif
