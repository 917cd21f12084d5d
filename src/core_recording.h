// A journal, replayed into a store and one row for each sample or allocation.
#ifndef PROFTREE_CORE_RECORDING_H
#define PROFTREE_CORE_RECORDING_H

#include "core_journal.h"
#include "core_native.h"
#include "core_store.h"

#define WAITING_NAME "<waiting>"
#define NOT_SAMPLED_NAME "<not sampled>"

// The columns of `samples` in R/object.R, and the profile that it is part of.
typedef struct {
  int32_t stack;
  int32_t native; // a stack of the native tables, or 0
  int32_t run;
  int32_t process;
  int32_t group;
  double time;
  double duration;
  double cpu;
  heap_levels levels;
  heap_change change;
  bool is_waiting;
} sample_row;

typedef VECTOR(sample_row) sample_rows;

typedef struct {
  store store;
  sample_rows rows; // process by process
  id_vector pids;
  native_tables native;
} recording;

typedef struct {
  bool is_torture;
  span marker; // the name of the frame that the profiled code runs under
} replay_options;

// `result` starts as all zeros, and needs freeing whatever the status.
status replay_journal(span journal, replay_options options, recording *result);
void recording_free(recording *self);

#endif
