// What recording needs from every operating system, with or without the
// sampler. sampler_posix.c and sampler_windows.c each provide it.
#ifndef PROFTREE_SAMPLER_SYSTEM_H
#define PROFTREE_SAMPLER_SYSTEM_H

#include "core_base.h"

// Seconds. A signal handler may call the first two.
double wall_clock(void);
double thread_cpu_clock(void);
double process_cpu_clock(void);
double child_cpu_clock(void); // of children that have ended; NaN if unknown

// Whether R's CPU timer for Rprof() is running.
bool is_rprof_timer_armed(void);

// Tells apart the handlers that R installs when Rprof() starts and stops.
uintptr_t rprof_handler_id(void);

// Whether this process has the file open.
bool is_file_open(const char *path);

#ifndef _WIN32
#include <sys/stat.h>
#include <time.h>

double clock_seconds(clockid_t clock);

bool is_descriptor_for(int descriptor, const struct stat *file);

// The lowest descriptor for the file other than the two given, or -1.
int find_descriptor(const struct stat *file, int not_this, int nor_this);
#endif

#endif
