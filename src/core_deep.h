// Finds the callers of stacks that were too long for R to write.
#ifndef PROFTREE_CORE_DEEP_H
#define PROFTREE_CORE_DEEP_H

#include "core_recording.h"

// An episode is a run of samples that were all too deep.
typedef struct {
  size_t row;
  int32_t episode;
} deep_row;

typedef struct {
  int32_t stack;
  int32_t episode;
} deep_trace;

typedef struct {
  VECTOR(deep_row) rows;
  VECTOR(deep_trace) traces; // whole stacks, in order of episode
} deep_evidence;

// Each listed row holds the inner frames that survived. This puts them under a
// marker, and the marker under the callers that the traces show, or the root.
void place_deep_rows(store *into, const deep_evidence *evidence,
                     sample_row *rows);

#endif
