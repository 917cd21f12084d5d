// The sampler: R writes the stack, and we own the clock. There is one in a
// process, and only R's thread may call these.
//
// - sampler_open() makes two pipes, for R to open with Rprof() and Rprofmem().
// - sampler_attach() takes over R's signal handler and starts the clock thread.
// - sampler_begin() and sampler_end() go around each stretch to be timed.
// - After sampler_stop(), R closes its ends of the pipes.
// - sampler_close() frees the journal.
//
// Stopping and closing are harmless at any time.
#ifndef PROFTREE_SAMPLER_H
#define PROFTREE_SAMPLER_H

#include "core_base.h"

// Elsewhere sampler_open() fails, and R's own timer is used.
#if defined(__linux__) && defined(__GLIBC__) && defined(__x86_64__) &&         \
    !defined(__ILP32__)
#define HAVE_SAMPLER 1
#endif

// Smaller vectors are estimated from heap levels: logging each costs too much.
enum { LOGGED_ALLOCATION_BYTES = 16 << 10 };

typedef struct {
  double interval; // seconds
  bool backs_off;
  bool signals_waits;
  bool follows_forks;
  bool logs_every_allocation;
  uintptr_t evaluator; // the address of Rf_eval(), to record native frames
} sampler_settings;

typedef struct {
  int stacks;
  int allocations;
} sampler_pipes;

bool sampler_open(sampler_settings settings, sampler_pipes *for_r);
bool sampler_attach(void);
void sampler_begin(int32_t group, int32_t run);
void sampler_set_run(int32_t run);
void sampler_end(void);
void sampler_stop(void);
span sampler_journal(void);
void sampler_close(void);

// False once the profiled code has called Rprof() or Rprofmem() itself.
bool sampler_has_stacks(void);
bool sampler_has_allocations(void);

// For after each collection. Rprofmem() writes stacks of any depth, and this
// returns whether the sampler wants one. The caller then makes a logged
// allocation between two calls of sampler_expect_trace().
bool sampler_note_collection(void);
void sampler_expect_trace(bool is_expected);

// Changes when any stream but the standard ones is written to; 0 with none.
uintptr_t sampler_stream_positions(void);

// The CPU seconds that the clock thread has used.
double sampler_own_cpu(void);

#endif
