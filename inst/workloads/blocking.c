// Blocking calls that, like much real code, do not retry when interrupted.
#define _GNU_SOURCE
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static struct timespec as_timespec(double seconds) {
  const time_t whole = (time_t)seconds;
  return (struct timespec){whole, (long)((seconds - (double)whole) * 1e9)};
}

static struct timeval as_timeval(double seconds) {
  const struct timespec time = as_timespec(seconds);
  return (struct timeval){time.tv_sec, time.tv_nsec / 1000};
}

static bool socket_times_out(bool with_recv, double seconds) {
  int ends[2];
  char byte = 0;
  const struct timeval timeout = as_timeval(seconds);
  socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
  setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
  const ssize_t got =
      with_recv ? recv(ends[0], &byte, 1, 0) : read(ends[0], &byte, 1);
  const bool timed_out = got < 0 && errno == EAGAIN;
  close(ends[0]);
  close(ends[1]);
  return timed_out;
}

static bool epoll_times_out(double seconds) {
  struct epoll_event event;
  const int set = epoll_create1(0);
  const int ready = epoll_wait(set, &event, 1, (int)(seconds * 1000));
  close(set);
  return ready == 0;
}

static bool semaphore_times_out(double seconds) {
  sem_t semaphore;
  struct timespec time;
  sem_init(&semaphore, 0, 0);
  clock_gettime(CLOCK_REALTIME, &time);
  time = as_timespec((double)time.tv_sec + (double)time.tv_nsec * 1e-9 +
                     seconds + 1e-6);
  return sem_timedwait(&semaphore, &time) < 0 && errno == ETIMEDOUT;
}

static bool times_out(const char *call, double seconds) {
  const struct timespec length = as_timespec(seconds);
  struct timeval timeout = as_timeval(seconds);
  sigset_t none;
  sigemptyset(&none);
  if (strcmp(call, "usleep") == 0) {
    return usleep((useconds_t)(seconds * 1e6)) == 0;
  }
  if (strcmp(call, "nanosleep") == 0) {
    return nanosleep(&length, NULL) == 0;
  }
  if (strcmp(call, "poll") == 0) {
    return poll(NULL, 0, (int)(seconds * 1000)) == 0;
  }
  if (strcmp(call, "ppoll") == 0) {
    return ppoll(NULL, 0, &length, &none) == 0;
  }
  if (strcmp(call, "select") == 0) {
    return select(0, NULL, NULL, NULL, &timeout) == 0;
  }
  if (strcmp(call, "epoll_wait") == 0) {
    return epoll_times_out(seconds);
  }
  if (strcmp(call, "sem_timedwait") == 0) {
    return semaphore_times_out(seconds);
  }
  if (strcmp(call, "sigtimedwait") == 0) {
    return sigtimedwait(&none, NULL, &length) < 0 && errno == EAGAIN;
  }
  return socket_times_out(strcmp(call, "recv") == 0, seconds);
}

void work_for(const double *seconds) {
  const double end = now() + *seconds;
  while (now() < end) {
  }
}

// Makes `count` calls with some work between them. Gives how many failed or
// returned early, and their mean length.
void block(const char **call, const double *seconds, const int *count,
           int *cut_short, double *mean_length) {
  for (int i = 0; i < *count; i++) {
    const double work = (i % 7) * 30e-6;
    work_for(&work);
    const double start = now();
    const bool is_whole = times_out(*call, *seconds);
    const double length = now() - start;
    // A socket's timeout is in kernel ticks, which can end a little early.
    *cut_short += !is_whole || length < *seconds * 0.9 - 1e-5;
    *mean_length += length / *count;
  }
}

void sleep_for(const double *seconds) {
  usleep((useconds_t)(*seconds * 1e6));
}

// How often the thread blocked during one sleep: more than once if signalled.
void count_wakeups(const double *seconds, int *wakeups) {
  struct rusage before;
  struct rusage after;
  getrusage(RUSAGE_THREAD, &before);
  sleep_for(seconds);
  getrusage(RUSAGE_THREAD, &after);
  *wakeups = (int)(after.ru_nvcsw - before.ru_nvcsw);
}

static void *read_slowly(void *descriptor) {
  char piece[1 << 16];
  while (read(*(int *)descriptor, piece, sizeof piece) > 0) {
    usleep(2000);
  }
  return NULL;
}

// Gives how many of `bytes` one write() moved to a slow reader.
void write_to_slow_pipe(int *bytes) {
  int ends[2];
  pthread_t reader;
  char *data = calloc((size_t)*bytes, 1);
  if (data != NULL && pipe(ends) == 0) {
    pthread_create(&reader, NULL, read_slowly, &ends[0]);
    *bytes = (int)write(ends[1], data, (size_t)*bytes);
    close(ends[1]);
    pthread_join(reader, NULL);
    close(ends[0]);
  }
  free(data);
}

static void *work_in_thread(void *seconds) {
  work_for(seconds);
  return NULL;
}

void work_in_other_thread(double *seconds) {
  pthread_t worker;
  pthread_create(&worker, NULL, work_in_thread, seconds);
  pthread_join(worker, NULL);
}

static void do_nothing(int signal) {
  (void)signal;
}

// A signal of the program's own must still end a wait.
void sleep_until_alarm(const double *seconds, int *was_interrupted) {
  const struct sigaction ours = {.sa_handler = do_nothing};
  struct sigaction before;
  sigaction(SIGALRM, &ours, &before);
  ualarm((useconds_t)(*seconds * 1e6), 0);
  *was_interrupted = poll(NULL, 0, 5000) < 0 && errno == EINTR;
  sigaction(SIGALRM, &before, NULL);
}

static void *idle(void *unused) {
  (void)unused;
  for (;;) {
    pause();
  }
  return NULL;
}

// Like a BLAS's, this thread takes any signal that the kernel gives it.
void start_idle_thread(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, idle, NULL);
}

static double interrupt_delay;

static void *interrupt(void *unused) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, NULL);
  sleep_for(&interrupt_delay);
  kill(getpid(), SIGINT);
  return unused;
}

// Sends the process SIGINT, as Ctrl-C does.
void interrupt_after(const double *seconds) {
  pthread_t thread;
  interrupt_delay = *seconds;
  pthread_create(&thread, NULL, interrupt, NULL);
  pthread_detach(thread);
}
