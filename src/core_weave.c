// The innermost segment of a native stack goes under the innermost R frame. For
// one that has called back into R, the R frame that entered it has to be found,
// and compiled R code leaves no frame for .Call(). The best evidence is a
// sample that caught the same native function running under the same R
// function. Failing that, it is the first frame that is a foreign call or whose
// function makes one. A segment with no such frame is left out, rather than
// shown in the wrong place.
#include "core_weave.h"

#include "core_profile.h"
#include "core_segments.h"
#include "core_syntax.h"

typedef struct {
  recording *recording;
  weave_facts facts;
  segmenter cutter;
  int32_t gc_name;
  pair_table witnessed; // (R name, entry place); ids up to `witness_count`
  int32_t witness_count;
  pair_table cases; // (R stack, native stack, negated for an allocation)
  id_vector woven;  // by case
  id_vector frames; // of the R stack in hand, outermost first
  id_vector place_frames;
  byte_vector name;
  bool ok;
} weaver;

static int32_t name_at(const weaver *self, size_t position) {
  return pair_at(&self->recording->store.frames, self->frames.at[position])
      .first;
}

static int32_t calls_at(const weaver *self, size_t position) {
  const int32_t name =
      position < self->frames.size ? name_at(self, position) : 0;
  return name == 0 ? CALLS_NOTHING_NATIVE : self->facts.name_calls[name - 1];
}

// Returns the frame for `<GC>`, which stays the leaf, or 0.
static int32_t load_case(weaver *self, pair both) {
  const store *from = &self->recording->store;
  int32_t stack = both.first;
  int32_t gc = 0;
  if (stack != 0 && store_leaf(from, stack) == self->gc_name) {
    gc = pair_at(&from->stacks, stack).second;
    stack = store_parent(from, stack);
  }
  size_t depth = 0;
  for (int32_t up = stack; up != 0; up = store_parent(from, up)) {
    depth++;
  }
  self->ok = self->ok && VECTOR_RESERVE(self->frames, depth) &&
             cut_segments(&self->cutter, abs(both.second), both.second < 0);
  self->frames.size = self->ok ? depth : 0;
  for (size_t i = self->frames.size; i-- > 0;
       stack = store_parent(from, stack)) {
    self->frames.at[i] = pair_at(&from->stacks, stack).second;
  }
  return gc;
}

static void note_witness(weaver *self) {
  const segment *last =
      &self->cutter.segments.at[self->cutter.segments.size - 1];
  size_t caller = self->frames.size;
  caller -= caller > 0 && calls_at(self, caller - 1) == IS_FOREIGN_CALL;
  if (last->entry != 0 && caller > 0) {
    self->ok = pair_intern(&self->witnessed, name_at(self, caller - 1),
                           last->entry) != 0;
  }
}

// How many R frames are outside the segment, or 0 if that is not known.
static size_t find_entry(weaver *self, size_t from, int32_t entry) {
  const int32_t library = pair_at(&self->recording->native.places, entry).first;
  size_t found = 0;
  for (size_t i = from; i < self->frames.size && found == 0; i++) {
    const int32_t id = pair_intern(&self->witnessed, name_at(self, i), entry);
    found = id != 0 && id <= self->witness_count ? i + 1 : 0;
  }
  for (size_t i = from; i < self->frames.size && found == 0; i++) {
    const int32_t calls = calls_at(self, i);
    if (calls == IS_FOREIGN_CALL) {
      return i + 1;
    }
    found = calls == CALLS_SOME_LIBRARY || (calls > 0 && calls == library)
                ? i + 1
                : 0;
  }
  return found + (found != 0 && calls_at(self, found) == IS_FOREIGN_CALL);
}

static int32_t frame_for(weaver *self, int32_t place) {
  const native_tables *native = &self->recording->native;
  int32_t *frame = &self->place_frames.at[place];
  if (*frame == 0) {
    const int32_t id = pair_at(&native->places, place).first;
    const int32_t name = native->place_name.at[place - 1];
    const span library = id == 0 ? SPAN_OF("<generated code>")
                                 : self->facts.library_names[id - 1];
    self->name.size = 0;
    self->ok =
        self->ok &&
        bytes_append(&self->name,
                     name == 0 ? library : string_at(&native->names, name)) &&
        bytes_append(&self->name, SPAN_OF(LIBRARY_SEPARATOR)) &&
        bytes_append(&self->name, library);
    store *into = &self->recording->store;
    *frame = store_frame(into, store_name(into, bytes_span(&self->name)), 0);
  }
  return *frame;
}

static int32_t push_segment(weaver *self, int32_t stack, const segment *part) {
  int32_t last_place = 0;
  int32_t last_frame = 0;
  for (size_t i = 0; i < part->count; i++) {
    const int32_t place = self->cutter.places.at[part->first + i];
    const int32_t frame = frame_for(self, place);
    // Only the very same named function, again, is recursion.
    const bool is_recursion =
        place == last_place &&
        self->recording->native.place_name.at[place - 1] != 0;
    if (frame != last_frame || is_recursion) {
      stack = store_push(&self->recording->store, stack, frame);
    }
    last_place = place;
    last_frame = frame;
  }
  return stack;
}

static int32_t weave_case(weaver *self, int32_t gc) {
  store *into = &self->recording->store;
  size_t from = 0;
  for (size_t i = 0; i < self->frames.size; i++) {
    from = calls_at(self, i) == IS_MARKER ? i + 1 : from;
  }
  int32_t stack = 0;
  size_t pushed = 0;
  for (size_t i = 0; i < self->cutter.segments.size; i++) {
    const segment *part = &self->cutter.segments.at[i];
    const bool is_last = i + 1 == self->cutter.segments.size;
    const size_t outside =
        is_last ? self->frames.size : find_entry(self, from, part->entry);
    if (outside == 0 && !is_last) {
      continue;
    }
    for (; pushed < outside; pushed++) {
      stack = store_push(into, stack, self->frames.at[pushed]);
    }
    stack = push_segment(self, stack, part);
    from = outside;
  }
  return gc == 0 ? stack : store_push(into, stack, gc);
}

static int32_t case_of(weaver *self, const sample_row *row) {
  const int32_t id = pair_intern(
      &self->cases, row->stack, row->duration > 0 ? row->native : -row->native);
  self->ok = self->ok && id != 0;
  return id;
}

status weave_native(recording *into, weave_facts facts) {
  weaver self = {.recording = into, .facts = facts};
  self.gc_name = store_name(&into->store, SPAN_OF(GC_NAME));
  self.ok = segmenter_init(&self.cutter, &into->native, facts.own_library);
  for (int32_t i = 0; self.ok && i <= pair_count(&into->native.places); i++) {
    self.ok = VECTOR_PUSH(self.place_frames, 0);
  }
  for (size_t i = 0; self.ok && i < into->rows.size; i++) {
    (void)case_of(&self, &into->rows.at[i]);
  }
  for (int32_t id = 1; self.ok && id <= pair_count(&self.cases); id++) {
    (void)load_case(&self, pair_at(&self.cases, id));
    if (self.ok) {
      note_witness(&self);
    }
  }
  self.witness_count = pair_count(&self.witnessed);
  for (int32_t id = 1; self.ok && id <= pair_count(&self.cases); id++) {
    const int32_t gc = load_case(&self, pair_at(&self.cases, id));
    const int32_t stack = self.ok ? weave_case(&self, gc) : 0;
    self.ok = self.ok && VECTOR_PUSH(self.woven, stack);
  }
  for (size_t i = 0; self.ok && i < into->rows.size; i++) {
    const int32_t id = case_of(&self, &into->rows.at[i]);
    into->rows.at[i].stack = id == 0 ? 0 : self.woven.at[id - 1];
  }
  segmenter_free(&self.cutter);
  pair_table_free(&self.witnessed);
  pair_table_free(&self.cases);
  free(self.woven.at);
  free(self.frames.at);
  free(self.place_frames.at);
  free(self.name.at);
  return self.ok ? into->store.failure : STATUS_NO_MEMORY;
}
