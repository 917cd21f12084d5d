#define _GNU_SOURCE
#include "sampler.h"

#ifdef HAVE_SAMPLER

#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "core_hash.h"
#include "sampler_journal.h"
#include "sampler_system.h"
#include "sampler_target.h"
#include "sampler_ticker.h"

// How long the thread sleeps at the least while paused, and at the most before
// it looks whether the process that started the recording has ended it.
static const double shortest_nap = 50e-6;
static const double longest_nap = 0.25;

static struct {
  sampler_settings settings;
  bool is_started;
  pthread_t thread;
  atomic_uint should_stop; // a futex word
  int avoided_cpu;
  cpu_set_t allowed_cpus;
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
  const int cpu = target_processor();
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
      target_tick();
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
  if (!target_open(signal, settings.signals_waits)) {
    return false;
  }
  sigset_t all;
  sigset_t before;
  (void)sigfillset(&all);
  (void)pthread_sigmask(SIG_SETMASK, &all, &before);
  ticker.is_started =
      pthread_create(&ticker.thread, NULL, run_ticker, NULL) == 0;
  (void)pthread_sigmask(SIG_SETMASK, &before, NULL);
  return ticker.is_started;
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
  target_close();
  memset(&ticker, 0, sizeof ticker);
}

#endif
