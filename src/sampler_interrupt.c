// While R waits in select(), its handler for SIGINT jumps straight back into R,
// on whichever thread it runs. The kernel picks R's thread unless that has
// another signal pending or is in a handler, and then picks any other, such as
// a BLAS's: two threads run R, and it crashes. So a relay takes that handler's
// place, until R leaves select() and puts its ordinary one back.
#define _GNU_SOURCE
#include "sampler.h"

#ifdef HAVE_SAMPLER

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

#include "sampler_interrupt.h"

// Far more than the size of R's code.
enum { R_CODE_BYTES = 8 << 20 };

static struct {
  pthread_t r_thread;
  uintptr_t in_r;
  sighandler_t ordinary;
  _Atomic sighandler_t jumping;
  atomic_bool
      may_be_kept; // R may have taken the relay for its ordinary handler
} interrupts;

static sighandler_t present_handler(void) {
  struct sigaction action = {0};
  (void)sigaction(SIGINT, NULL, &action);
  return action.sa_handler;
}

void interrupts_attach(uintptr_t in_r) {
  interrupts.r_thread = pthread_self();
  interrupts.in_r = in_r;
  interrupts.ordinary = present_handler();
}

static void relay(int signal) {
  if (!pthread_equal(pthread_self(), interrupts.r_thread)) {
    (void)pthread_kill(interrupts.r_thread, signal);
  } else if (!atomic_load(&interrupts.may_be_kept)) {
    atomic_load (&interrupts.jumping)(signal);
  } else if (interrupts.ordinary != SIG_IGN && interrupts.ordinary != SIG_DFL) {
    interrupts.ordinary(signal);
  }
}

void interrupts_detach(void) {
  if (present_handler() == relay) {
    (void)signal(SIGINT, interrupts.ordinary);
  }
  atomic_store(&interrupts.may_be_kept, false);
}

static bool is_in_r(sighandler_t handler) {
  const uintptr_t address = (uintptr_t)handler;
  return address < interrupts.in_r + R_CODE_BYTES &&
         interrupts.in_r < address + R_CODE_BYTES;
}

void relay_interrupts(bool is_in_select) {
  const sighandler_t present = present_handler();
  if (is_in_select && present != interrupts.ordinary && present != relay &&
      present != SIG_IGN && is_in_r(present)) {
    atomic_store(&interrupts.jumping, present);
  }
  if (present == SIG_DFL || present != atomic_load(&interrupts.jumping)) {
    return;
  }
  const struct sigaction ours = {.sa_handler = relay, .sa_flags = SA_RESTART};
  struct sigaction replaced = ours;
  (void)sigaction(SIGINT, &ours, &replaced);
  if (replaced.sa_handler != present && replaced.sa_handler != relay) {
    // R has left select() since we looked.
    const bool was_kept = atomic_exchange(&interrupts.may_be_kept, true);
    struct sigaction found = ours;
    (void)sigaction(SIGINT, &replaced, &found);
    atomic_store(&interrupts.may_be_kept,
                 was_kept || found.sa_handler != relay);
  }
}

void defer_interrupts(void) {
  sigset_t interrupt;
  (void)sigemptyset(&interrupt);
  (void)sigaddset(&interrupt, SIGINT);
  relay_interrupts(false);
  (void)pthread_sigmask(SIG_BLOCK, &interrupt, NULL);
}

#endif
