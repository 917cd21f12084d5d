// Takes readings of R's clocks, heap and stack, and journals them. All of this
// runs on R's thread, in the handler or with its signal blocked.
#ifndef PROFTREE_SAMPLER_READINGS_H
#define PROFTREE_SAMPLER_READINGS_H

#include "core_journal.h"

// For a new recording or process.
void readings_forget(void);

// Returns `now`, filled in. Its `wall` may be the time at which the thread was
// signalled.
reading add_reading(event_kind kind, reading now);

// The reading after a collection. Of those that come in a row, only the last is
// journalled, so that a long job's journal grows with its samples alone.
void add_collection(void);

// Whether the stack is too deep for Rprof(), and its callers should be noted.
bool is_trace_due(void);
void add_trace(span functions);

#endif
