// Groups stacks by all that bears on which function their last frame is in, so
// that naming works on a few kinds of call rather than on every stack.
#ifndef PROFTREE_CORE_CALLS_H
#define PROFTREE_CORE_CALLS_H

#include "core_intern.h"
#include "core_profile.h"

// What a function's frame says about its neighbours. R/identify.R assigns them.
typedef enum { ROLE_NONE, ROLE_WORK, ROLE_LOCAL, ROLE_DISPATCH } call_role;

enum {
  CALL_REPEATED = 1, // a frame further out is at the same line
  CALL_WORKS = 2,    // it calls something that has a role
  CALL_WRAPS = 4,    // it calls `.local`
  CALL_METHOD = 8    // S4 dispatch called it, by its generic's label
};

// All zeros is an empty table.
typedef struct {
  pair_table frames;    // the frame, and its caller's or 0
  pair_table settings;  // the nearest frame further out with a line, and flags
  pair_table calls;     // an id in each of those
  double_vector excess; // by call: its self time less its callers'
} call_table;

typedef struct {
  const int32_t *line;      // by frame: an id, up to the count of frames
  const int32_t *role;      // by function
  const int32_t *is_wanted; // by function
} call_inputs;

// Fills `stack_call` with each stack's call, or 0 if it is not wanted.
status group_calls(const profile *source, call_inputs inputs,
                   int32_t *stack_call, call_table *table);
void call_table_free(call_table *table);

#endif
