// The clock thread. It blocks every signal and never calls R.
#ifndef PROFTREE_SAMPLER_TICKER_H
#define PROFTREE_SAMPLER_TICKER_H

#include "sampler.h"
#include "sampler_syscall.h"

// Starts, paused, to tick the calling thread with this signal.
bool ticker_start(sampler_settings settings, int signal);
void ticker_resume(void);
void ticker_pause(void);

// For the handler: takes the tick that it was signalled for. No other is sent
// until ticker_acknowledge().
thread_state ticker_observation(void);
void ticker_acknowledge(void);

// Or, between these two, ticks repeat its sample while it finishes a call.
void ticker_expect_wait(void);
void ticker_end_wait(void);

double ticker_cpu(void);

// Asks the thread to stop and waits until it has.
void ticker_stop(void);

// In a new child, which the thread does not exist in.
void ticker_forget(void);

#endif
