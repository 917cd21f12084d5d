// Prints spans as the events of a Chrome trace.
#ifndef PROFTREE_CORE_TRACE_H
#define PROFTREE_CORE_TRACE_H

#include "core_spans.h"

typedef struct {
  span_vector spans;        // in order of their starts, in whole microseconds
  const int32_t *label;     // by row of the tree
  const span *names;        // by label, escaped
  const int32_t *is_native; // by label
  const span *places;       // by lane: the fields that say which it is
  bool *ends_early;         // by span
} trace;

// Fills `ends_early`, which the caller frees.
status find_early_ends(trace *self);

// Returns false if memory ran out.
bool print_event(const trace *self, size_t event, byte_vector *out);

#endif
