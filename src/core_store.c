#include "core_store.h"

int32_t store_fail(store *self, status why) {
  if (self->failure == STATUS_OK) {
    self->failure = why;
  }
  return 0;
}

static int32_t checked(store *self, int32_t id) {
  return id != 0 ? id : store_fail(self, STATUS_NO_MEMORY);
}

static int32_t checked_string(store *self, string_table *table, span text) {
  const int32_t id = checked(self, string_intern(table, text));
  return id <= MAX_NAMES ? id : store_fail(self, STATUS_TOO_MANY_NAMES);
}

int32_t store_name(store *self, span name) {
  return checked_string(self, &self->names, name);
}

int32_t store_file(store *self, span path) {
  return checked_string(self, &self->files, path);
}

int32_t store_location(store *self, int32_t file, int32_t line) {
  return checked(self, pair_intern(&self->locations, file, line));
}

int32_t store_frame(store *self, int32_t name, int32_t location) {
  return checked(self, pair_intern(&self->frames, name, location));
}

int32_t store_push(store *self, int32_t parent, int32_t frame) {
  if (frame == 0) {
    return 0;
  }
  return checked(self, child_intern(&self->stacks, parent, frame));
}

int32_t store_push_name(store *self, int32_t parent, span name) {
  return store_push(self, parent, store_frame(self, store_name(self, name), 0));
}

int32_t store_graft(store *self, int32_t stack, int32_t base, int32_t parent) {
  id_vector frames = {0};
  for (; stack != base && stack != 0; stack = store_parent(self, stack)) {
    if (!VECTOR_PUSH(frames, pair_at(&self->stacks, stack).second)) {
      store_fail(self, STATUS_NO_MEMORY);
    }
  }
  while (frames.size > 0) {
    parent = store_push(self, parent, frames.at[--frames.size]);
  }
  free(frames.at);
  return parent;
}

void store_free(store *self) {
  string_table_free(&self->names);
  string_table_free(&self->files);
  pair_table_free(&self->locations);
  pair_table_free(&self->frames);
  pair_table_free(&self->stacks);
}
