// Follows Rprofmem(). Each record that R writes raises our signal on the spot,
// so the handler sees the very line that is allocating. All but opening,
// attaching and closing may run in the handler.
#ifndef PROFTREE_SAMPLER_ALLOCATIONS_H
#define PROFTREE_SAMPLER_ALLOCATIONS_H

#include "core_base.h"

typedef struct {
  double bytes; // 0 when R only took a new page for small objects
  span stack;
} allocation;

// Returns the descriptor for Rprofmem() to open, or -1.
int allocations_open(bool is_unlimited);
void allocations_attach(int signal);
void allocations_enter_child(int signal);
bool allocations_are_ours(void);

// False unless a whole record has arrived.
bool take_allocation(allocation *record);

// Logging is off between stretches, and once its budget is spent.
void allocations_pause(void);
void allocations_resume(void);
bool allocations_are_muted(void);

void allocations_close(void);

#endif
