// Lets the handler survive reading state that it caught half written.
#ifndef PROFTREE_SAMPLER_GUARD_H
#define PROFTREE_SAMPLER_GUARD_H

#include "core_base.h"

// Calls `step`, on R's thread. Returns false if it faulted or was abandoned.
bool run_guarded(void (*step)(void));

// For a handler: if it has interrupted a guarded step, this does not return.
void abandon_guarded_step(void);

#endif
