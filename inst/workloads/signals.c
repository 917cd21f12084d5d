// The least that any sampler costs: a signal each millisecond, for nothing.
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <unistd.h>

static pthread_t sender;
static pthread_t receiver;
static atomic_bool is_sending;

static void do_nothing(int signal) {
  (void)signal;
}

static void *send_signals(void *unused) {
  while (atomic_load(&is_sending)) {
    // The kernel wakes a thread some 50 microseconds late.
    usleep(950);
    pthread_kill(receiver, SIGURG);
  }
  return unused;
}

void start_signals(void) {
  const struct sigaction ours = {.sa_handler = do_nothing,
                                 .sa_flags = SA_RESTART};
  sigaction(SIGURG, &ours, NULL);
  receiver = pthread_self();
  atomic_store(&is_sending, true);
  pthread_create(&sender, NULL, send_signals, NULL);
}

void stop_signals(void) {
  atomic_store(&is_sending, false);
  pthread_join(sender, NULL);
}
