#define _GNU_SOURCE
#include "sampler.h"

#ifdef HAVE_SAMPLER

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>

#include "sampler_guard.h"

static const int fault_signals[] = {SIGSEGV, SIGBUS};

static struct {
  atomic_bool is_active;
  pthread_t thread;
  sigjmp_buf escape;
  struct sigaction theirs[COUNT_OF(fault_signals)];
} guard;

void abandon_guarded_step(void) {
  if (atomic_load(&guard.is_active) &&
      pthread_equal(pthread_self(), guard.thread)) {
    siglongjmp(guard.escape, 1);
  }
}

static void on_fault(int signal, siginfo_t *info, void *context) {
  abandon_guarded_step();
  // Another thread's fault is for whoever handled them before.
  const struct sigaction *theirs = &guard.theirs[signal == SIGBUS];
  if ((theirs->sa_flags & SA_SIGINFO) != 0) {
    theirs->sa_sigaction(signal, info, context);
  } else {
    (void)sigaction(signal, theirs, NULL);
  }
}

// The guard is up only for the step, since a library such as a JVM may install
// handlers of its own at any other time.
bool run_guarded(void (*step)(void)) {
  const struct sigaction ours = {.sa_sigaction = on_fault,
                                 .sa_flags =
                                     SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
  for (size_t i = 0; i < COUNT_OF(fault_signals); i++) {
    (void)sigaction(fault_signals[i], &ours, &guard.theirs[i]);
  }
  guard.thread = pthread_self();
  volatile bool is_finished = false;
  if (sigsetjmp(guard.escape, 0) == 0) {
    atomic_store(&guard.is_active, true);
    step();
    is_finished = true;
  }
  atomic_store(&guard.is_active, false);
  for (size_t i = 0; i < COUNT_OF(fault_signals); i++) {
    (void)sigaction(fault_signals[i], &guard.theirs[i], NULL);
  }
  return is_finished;
}

#endif
