// The clock thread. It blocks every signal and never calls R.
#ifndef PROFTREE_SAMPLER_TICKER_H
#define PROFTREE_SAMPLER_TICKER_H

#include "sampler.h"

// Starts, paused, to tick the calling thread with this signal.
bool ticker_start(sampler_settings settings, int signal);
void ticker_resume(void);
void ticker_pause(void);

double ticker_cpu(void);

// Asks the thread to stop and waits until it has.
void ticker_stop(void);

// In a new child, which the thread does not exist in.
void ticker_forget(void);

#endif
