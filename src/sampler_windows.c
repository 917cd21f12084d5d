#include "sampler_system.h"

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <math.h>
#include <windows.h>

double wall_clock(void) {
  LARGE_INTEGER now;
  LARGE_INTEGER frequency;
  QueryPerformanceCounter(&now);
  QueryPerformanceFrequency(&frequency);
  return (double)now.QuadPart / (double)frequency.QuadPart;
}

static double to_seconds(FILETIME time) {
  return (double)((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) *
         1e-7;
}

double thread_cpu_clock(void) {
  FILETIME times[4] = {{0}};
  GetThreadTimes(GetCurrentThread(), times, times + 1, times + 2, times + 3);
  return to_seconds(times[2]) + to_seconds(times[3]);
}

double process_cpu_clock(void) {
  FILETIME times[4] = {{0}};
  GetProcessTimes(GetCurrentProcess(), times, times + 1, times + 2, times + 3);
  return to_seconds(times[2]) + to_seconds(times[3]);
}

double child_cpu_clock(void) {
  return NAN;
}

// R profiles from a thread here, which leaves nothing to inspect.
bool is_rprof_timer_armed(void) {
  return false;
}

uintptr_t rprof_handler_id(void) {
  return 0;
}

bool is_file_open(const char *path) {
  HANDLE alone = CreateFileA(path, GENERIC_READ, 0, NULL, OPEN_EXISTING,
                             FILE_ATTRIBUTE_NORMAL, NULL);
  if (alone == INVALID_HANDLE_VALUE) {
    return GetLastError() == ERROR_SHARING_VIOLATION;
  }
  CloseHandle(alone);
  return false;
}

#endif
