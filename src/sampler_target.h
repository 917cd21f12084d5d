// R's thread, as the clock thread sees it: whether a tick needs a signal, and
// whether the last one has been dealt with.
#ifndef PROFTREE_SAMPLER_TARGET_H
#define PROFTREE_SAMPLER_TARGET_H

#include "sampler_syscall.h"

// Makes the calling thread the target. Closing is harmless at any time.
bool target_open(int signal, bool signals_waits);
void target_close(void);

// For the clock thread. The processor is where the last sample ran, or -1.
void target_tick(void);
int target_processor(void);

// For the handler: takes the tick that it was signalled for. No other is sent
// until target_acknowledge().
thread_state target_observation(void);
void target_acknowledge(void);

// Or, between these two, ticks repeat its sample while it finishes a call.
void target_expect_wait(void);
void target_end_wait(void);

#endif
