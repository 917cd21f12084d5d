// Interned names, files, frames and stacks: what reading and recording fill.
#ifndef PROFTREE_CORE_STORE_H
#define PROFTREE_CORE_STORE_H

#include "core_intern.h"

// Limits on input, far above what R can produce.
enum {
  MAX_LINE_BYTES = 8 << 20,
  MAX_STACK_DEPTH = 100000,
  MAX_NAMES = 2000000
};

// Stands in for the frames that R left out of a long stack.
#define DEEP_STACK_NAME "<deep stack>"

typedef struct {
  string_table names;
  string_table files;
  pair_table locations; // (file, line); file 0 was never defined
  pair_table frames;    // (name, location); name 0 is top-level code
  pair_table stacks;    // (parent stack, frame)
  status failure;       // the first one; later calls stay safe
} store;

// Records `why` unless there is an earlier failure, and returns id 0.
int32_t store_fail(store *self, status why);

// The stack made of `parent` and one more frame inside it.
int32_t store_push(store *self, int32_t parent, int32_t frame);
int32_t store_frame(store *self, int32_t name, int32_t location);
int32_t store_name(store *self, span name);
int32_t store_file(store *self, span path);
int32_t store_location(store *self, int32_t file, int32_t line);

// As store_push(), for a frame without source.
int32_t store_push_name(store *self, int32_t parent, span name);

// The frames of `stack` inside its ancestor `base`, put on top of `parent`.
int32_t store_graft(store *self, int32_t stack, int32_t base, int32_t parent);

void store_free(store *self);

static inline int32_t store_parent(const store *self, int32_t stack) {
  return pair_at(&self->stacks, stack).first;
}

// The name of the innermost frame.
static inline int32_t store_leaf(const store *self, int32_t stack) {
  return pair_at(&self->frames, pair_at(&self->stacks, stack).second).first;
}

#endif
