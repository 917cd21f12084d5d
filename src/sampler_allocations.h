// Follows Rprofmem(). All but opening, attaching and closing may run in the
// handler.
#ifndef PROFTREE_SAMPLER_ALLOCATIONS_H
#define PROFTREE_SAMPLER_ALLOCATIONS_H

#include "core_journal.h"

typedef struct {
  double bytes; // 0 when R only took a new page for small objects
  span functions;
} allocation;

// Returns the descriptor for Rprofmem() to open, or -1.
int allocations_open(bool is_unlimited);
void allocations_attach(int signal);
void allocations_enter_child(int signal);
bool allocations_are_ours(void);

// For the signal that a write raised: false unless a record has just ended.
bool catch_allocation(allocation *record);
void allocations_learn(const allocation *record, const reading *caught);

// Adds what was batched since the last reading to this one.
void allocations_count(event_kind kind, reading *now);

// Logging is off between stretches. Resuming, as each sample does, also pays
// for more of it.
void allocations_pause(void);
void allocations_resume(void);

// Has the next allocation caught, whatever the budget.
void allocations_expect(void);

void allocations_close(void);

#endif
