// Merges consecutive samples into spans: the stretches of time for which a call
// path was on the stack. Spans nest strictly, and each is exactly as long as
// its samples together.
#ifndef PROFTREE_CORE_SPANS_H
#define PROFTREE_CORE_SPANS_H

#include "core_paths.h"

typedef struct {
  int32_t row; // in the tree, or 0 for a bin of spans too short to keep
  int32_t depth;
  int32_t lane;
  double start;
  double length; // for a bin, of all the spans in it
} time_span;

typedef VECTOR(time_span) span_vector;

typedef struct {
  parent_list tree;

  // Each lane's samples are together, in time order.
  int32_t samples;
  const int32_t *row;
  const int32_t *lane;
  const double *end;
  const double *length;

  // Spans shorter than `bin` are summed by depth, in bins of that length.
  double bin;
  // If not 0, times are rounded to this many ticks a second, and are in ticks.
  double ticks;
} span_source;

// Adds to `spans`: without bins, in order of their starts, callers first.
status merge_samples(const span_source *source, span_vector *spans);

#endif
