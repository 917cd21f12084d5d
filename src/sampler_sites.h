// Rprofmem() names the functions that made a vector, but not their lines. So an
// allocation that was logged with no signal goes to the stacks at which its
// like, with the same functions and about the same size, was lately caught.
// A signal handler may call all of these.
#ifndef PROFTREE_SAMPLER_SITES_H
#define PROFTREE_SAMPLER_SITES_H

#include "core_journal.h"

typedef struct {
  int32_t text;
  int32_t native;
} site;

// For a new recording or process, which numbers its stacks anew.
void sites_forget(void);

uint64_t allocation_kind(span functions, uint64_t bytes);
void sites_learn(uint64_t kind, site where);

// Adds to the sum of one of the kind's sites, or returns false if it has none.
bool sites_charge(uint64_t kind, double bytes);

// Journals and clears the sums, if they are due, ahead of this reading.
void sites_report(event_kind kind, const reading *now);

// Makes them due at the next reading.
void sites_hurry(void);

#endif
