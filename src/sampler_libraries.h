// Says which library an address is in, at the moment of the sample: by the end
// of the run it may be unloaded, and another one mapped in its place.
#ifndef PROFTREE_SAMPLER_LIBRARIES_H
#define PROFTREE_SAMPLER_LIBRARIES_H

#include "core_journal.h"

// Forgets which libraries this process has put in the journal.
void libraries_reset(void);

// The rest may run in the handler, but take the loader's lock.

// Returns whether any library came or went since the last call.
bool libraries_refresh(void);

// Library 0 is none, as for code that was generated at run time.
native_frame locate_address(uintptr_t address);

// Whether the address is in the loader or the unwinder. It takes no lock.
bool is_in_runtime(uintptr_t address);

#endif
