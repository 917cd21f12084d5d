#include "core_trace.h"

#include "core_rows.h"

static int32_t label_of(const trace *self, size_t event) {
  return self->label[self->spans.at[event].row - 1];
}

static bool ends_at_start_of(const trace *self, size_t event, size_t next) {
  const time_span *ended = &self->spans.at[event];
  const time_span *started = &self->spans.at[next];
  return ended->lane == started->lane &&
         ended->start + ended->length == started->start;
}

// Where a function ends just as another call of it starts, speedscope pairs the
// two up. So all spans that end there do so early.
status find_early_ends(trace *self) {
  self->ends_early = calloc(self->spans.size + 1, sizeof *self->ends_early);
  id_vector open = {0}; // by depth
  bool ok = self->ends_early != NULL && VECTOR_RESERVE(open, 1);
  for (size_t next = 0; ok && next < self->spans.size; next++) {
    const size_t depth = (size_t)self->spans.at[next].depth;
    bool clashes = false;
    for (size_t level = depth; level < open.size; level++) {
      const size_t event = (size_t)open.at[level];
      clashes |= label_of(self, event) == label_of(self, next) &&
                 ends_at_start_of(self, event, next);
    }
    for (size_t level = depth; clashes && level < open.size; level++) {
      const size_t event = (size_t)open.at[level];
      self->ends_early[event] = ends_at_start_of(self, event, next);
    }
    open.size = depth;
    ok = VECTOR_PUSH(open, (int32_t)next);
  }
  free(open.at);
  return ok ? STATUS_OK : STATUS_NO_MEMORY;
}

#define HEAD(category)                                                         \
  SPAN_OF(",\n{\"ph\":\"X\",\"cat\":\"" category "\",\"name\":\"")

bool print_event(const trace *self, size_t event, byte_vector *out) {
  const time_span *item = &self->spans.at[event];
  const bool is_early = self->ends_early[event];
  const int32_t label = label_of(self, event) - 1;
  // Early by 1/1024 of a microsecond, which is exact in binary.
  return (self->is_native[label] ? print_text(HEAD("native"), out)
                                 : print_text(HEAD("R"), out)) &&
         print_text(self->names[label], out) &&
         print_text(SPAN_OF("\",\"ts\":"), out) &&
         print_number(whole_number(item->start), out) &&
         print_text(SPAN_OF(",\"dur\":"), out) &&
         print_number(whole_number(item->length) - is_early, out) &&
         (!is_early || print_text(SPAN_OF(".9990234375"), out)) &&
         print_text(self->places[item->lane - 1], out) &&
         VECTOR_PUSH(*out, '}');
}
