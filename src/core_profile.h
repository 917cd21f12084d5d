// A read-only look at a profile's tables, whose memory belongs to the caller.
// Item `id` of a table is at position `id - 1`.
#ifndef PROFTREE_CORE_PROFILE_H
#define PROFTREE_CORE_PROFILE_H

#include "core_base.h"

#define GC_NAME "<GC>"
// The outermost frame of every stack that a worker process recorded.
#define WORKERS_NAME "<workers>"

typedef struct {
  int32_t function_count;
  const char *const *function_name;
  const bool *function_is_native;

  int32_t frame_count;
  const int32_t *frame_function; // none for top-level code
  const int32_t *frame_file;
  const int32_t *frame_line; // none without source

  int32_t stack_count;
  const int32_t *stack_parent; // always less than the stack's own id
  const int32_t *stack_frame;

  int32_t sample_count;
  const int32_t *sample_stack;
  const double *duration; // 0 for a row that only records an allocation
  // Each of these is null where it was not recorded.
  const double *cpu;
  const double *alloc;
  const double *release;
  const double *dups;
  const double *cons;
  bool has_gc;
} profile;

typedef struct {
  bool real_time;
  bool simplify;
  bool collapse_recursion;
  bool show_native;
  bool inverted;
  bool rooted;     // the outermost frames are the root itself
  bool with_sites; // whether to find the line that each call came from
} view_options;

bool all_within(const int32_t *ids, int32_t count, int32_t low, int32_t high);

// Whether every id points into its table. Nothing else in the core checks.
bool profile_is_valid(const profile *self, int32_t file_count);

// The R function with this name, or 0.
int32_t profile_find_function(const profile *self, const char *name);

// Folding adds one function, `<compile>`, after the profile's own.
static inline int32_t compile_function(const profile *self) {
  return self->function_count + 1;
}

static inline int32_t leaf_function(const profile *self, int32_t stack) {
  const int32_t function =
      stack == 0 ? 0 : self->frame_function[self->stack_frame[stack - 1] - 1];
  return function > 0 ? function : 0;
}

#endif
