// Turns one process's readings, in order, into rows.
#ifndef PROFTREE_CORE_TIMELINE_H
#define PROFTREE_CORE_TIMELINE_H

#include "core_deep.h"
#include "core_meter.h"

// A timed stretch of the profiled process.
typedef struct {
  double wall; // when it began
  double time; // and what its group's own clock read then
  int32_t group;
} stretch;

// What a group has measured and no row holds yet.
typedef struct {
  double duration;
  double cpu;
  heap_change change;
  double dups;
  double clock;
  size_t last_timed; // rows, counting from 1; 0 is none
  size_t last_running;
  int32_t run;
} account;

typedef struct {
  recording *result;
  deep_evidence deep;
  int32_t gc_name;
  VECTOR(stretch) stretches;
  VECTOR(account) accounts; // by group
  heap_meter meter;

  // Of the process in hand
  int32_t process;
  size_t first_row;
  size_t stretch;
  bool is_timing;
  double wall;
  double cpu;
  reading sample; // the last one, and its stack
  int32_t sample_stack;
  int32_t episode;
  size_t first_sum; // the rows of the latest report of sites' sums
  size_t last_sum;
} timeline;

// The profiled process, 0, has to come first.
void timeline_start_process(timeline *self, int32_t process);
// Here `now->native` is a stack of the native tables.
void timeline_add(timeline *self, event_kind kind, const reading *now,
                  int32_t stack);
void timeline_add_trace(timeline *self, int32_t stack);
void timeline_end_process(timeline *self);
void timeline_free(timeline *self);

#endif
