#include "sampler_system.h"

#ifndef _WIN32

#include <signal.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <time.h>

// The system hands out the lowest free descriptor, so few are ever tried.
enum { DESCRIPTORS_SEARCHED = 16384 };

double clock_seconds(clockid_t clock) {
  struct timespec now = {0};
  (void)clock_gettime(clock, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double wall_clock(void) {
  return clock_seconds(CLOCK_MONOTONIC);
}

double thread_cpu_clock(void) {
  return clock_seconds(CLOCK_THREAD_CPUTIME_ID);
}

static double usage_seconds(int whose) {
  struct rusage usage = {0};
  (void)getrusage(whose, &usage);
  return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e-6;
}

double process_cpu_clock(void) {
  return usage_seconds(RUSAGE_SELF);
}

double child_cpu_clock(void) {
  return usage_seconds(RUSAGE_CHILDREN);
}

bool is_rprof_timer_armed(void) {
  struct itimerval timer = {0};
  (void)getitimer(ITIMER_PROF, &timer);
  return timer.it_value.tv_sec != 0 || timer.it_value.tv_usec != 0;
}

uintptr_t rprof_handler_id(void) {
  struct sigaction action = {0};
  (void)sigaction(SIGPROF, NULL, &action);
  return action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN
             ? 0
             : (uintptr_t)action.sa_handler;
}

bool is_descriptor_for(int descriptor, const struct stat *file) {
  struct stat found;
  return fstat(descriptor, &found) == 0 && found.st_dev == file->st_dev &&
         found.st_ino == file->st_ino;
}

int find_descriptor(const struct stat *file, int not_this, int nor_this) {
  for (int descriptor = 0; descriptor < DESCRIPTORS_SEARCHED; descriptor++) {
    if (descriptor != not_this && descriptor != nor_this &&
        is_descriptor_for(descriptor, file)) {
      return descriptor;
    }
  }
  return -1;
}

bool is_file_open(const char *path) {
  struct stat file;
  return stat(path, &file) == 0 && find_descriptor(&file, -1, -1) >= 0;
}

#endif
