// Keeps Ctrl-C on R's thread while that thread is being sampled.
#ifndef PROFTREE_SAMPLER_INTERRUPT_H
#define PROFTREE_SAMPLER_INTERRUPT_H

#include "core_base.h"

// These two are for R's thread, outside any wait. `in_r` is the address of any
// function of R's.
void interrupts_attach(uintptr_t in_r);
void interrupts_detach(void);

// For any thread, whenever R's has a signal of ours coming or pending.
void relay_interrupts(bool is_in_select);

// For the handler. Until it returns, Ctrl-C cannot jump out of it.
void defer_interrupts(void);

#endif
