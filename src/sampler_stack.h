// Has R write its stack, by calling the handler that Rprof() installed.
#ifndef PROFTREE_SAMPLER_STACK_H
#define PROFTREE_SAMPLER_STACK_H

#include "core_journal.h"

// Returns the descriptor for Rprof() to open, or -1.
int stack_source_open(void);

// Stops R's timer and takes its handler.
bool stack_source_attach(void);

// The next three run on R's thread, in our handler or with its signal blocked.

// False for good once anyone has called Rprof() again.
bool stack_source_is_ours(void);

// R's stack, which lasts until the next call. Fills in the reading's levels and
// flags.
span read_r_stack(reading *into);

bool stack_source_enter_child(void);

void stack_source_close(void);

#endif
