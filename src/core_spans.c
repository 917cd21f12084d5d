#include "core_spans.h"

#include <math.h>

// A gap shorter than this many seconds is only rounding.
#define SHORTEST_GAP 1e-7

typedef struct {
  const span_source *source;
  span_vector *spans;
  int32_t *depth;  // by row
  time_span *open; // by depth
  time_span *bins; // by depth
  size_t *place;  // by depth: without bins, where the open span goes in `spans`
  int32_t levels; // how many spans are open
  int32_t deepest; // how many bins may hold something
  int32_t lane;
  double now;
  bool failed;
} merger;

static void empty_bin(merger *self, time_span *bin) {
  if (bin->length > 0) {
    self->failed |= !VECTOR_PUSH(*self->spans, *bin);
    bin->length = 0;
  }
}

static void add_to_bin(merger *self, time_span ended) {
  const double width = self->source->bin;
  time_span *bin = &self->bins[ended.depth];
  const double middle = ended.start + ended.length / 2;
  if (bin->length == 0 || middle >= bin->start + width) {
    empty_bin(self, bin);
    *bin = (time_span){0, ended.depth, ended.lane,
                       floor(middle / width) * width, 0};
  }
  bin->length += ended.length;
}

// Ends all spans but the outermost `kept`.
static void close_spans(merger *self, int32_t kept) {
  while (self->levels > kept) {
    time_span ended = self->open[--self->levels];
    ended.length = self->now - ended.start;
    if (self->source->bin == 0) {
      self->spans->at[self->place[ended.depth]] = ended;
    } else if (ended.length < self->source->bin) {
      add_to_bin(self, ended);
    } else {
      self->failed |= !VECTOR_PUSH(*self->spans, ended);
    }
  }
}

static void end_lane(merger *self) {
  close_spans(self, 0);
  while (self->deepest > 0) {
    empty_bin(self, &self->bins[--self->deepest]);
  }
}

static bool keep_places(merger *self, int32_t from, int32_t to) {
  span_vector *spans = self->spans;
  if (!VECTOR_RESERVE(*spans, spans->size + (size_t)(to - from))) {
    return false;
  }
  for (int32_t depth = from; depth < to; depth++) {
    self->place[depth] = spans->size++;
  }
  return true;
}

// Touches only the levels that differ from the last sample's.
static void move_to(merger *self, int32_t leaf) {
  const int32_t *parent = self->source->tree.parent;
  const int32_t levels = self->depth[leaf - 1] + 1;
  int32_t shared = levels;
  for (int32_t row = leaf; shared > 0 && (shared > self->levels ||
                                          self->open[shared - 1].row != row);
       row = parent[row - 1]) {
    shared--;
  }
  close_spans(self, shared);
  if (self->source->bin == 0 && !keep_places(self, shared, levels)) {
    self->failed = true;
    return;
  }
  for (int32_t depth = levels - 1, row = leaf; depth >= shared; depth--) {
    self->open[depth] = (time_span){row, depth, self->lane, self->now, 0};
    row = parent[row - 1];
  }
  self->levels = levels;
  self->deepest = levels > self->deepest ? levels : self->deepest;
}

static void add_sample(merger *self, int32_t i) {
  const span_source *source = self->source;
  double length = source->length[i];
  double start = source->end[i] - length;
  if (source->ticks != 0) {
    start = rint(start * source->ticks);
    length = rint(source->end[i] * source->ticks) - start;
  }
  if (!(length > 0) || source->row[i] <= 0 || source->lane[i] <= 0) {
    return;
  }
  if (self->levels == 0 || source->lane[i] != self->lane) {
    end_lane(self);
    self->lane = source->lane[i];
    self->now = start;
  } else if (start > self->now + SHORTEST_GAP) {
    close_spans(self, 0);
    self->now = start;
  }
  move_to(self, source->row[i]);
  self->now += length;
}

status merge_samples(const span_source *source, span_vector *spans) {
  merger self = {.source = source, .spans = spans};
  self.depth = calloc((size_t)source->tree.nodes + 1, sizeof *self.depth);
  if (self.depth == NULL) {
    return STATUS_NO_MEMORY;
  }
  int32_t deepest = 0;
  for (int32_t i = 0; i < source->tree.nodes; i++) {
    const int32_t parent = source->tree.parent[i];
    self.depth[i] = parent > 0 ? self.depth[parent - 1] + 1 : 0;
    deepest = self.depth[i] > deepest ? self.depth[i] : deepest;
  }
  self.open = calloc((size_t)deepest + 1, sizeof *self.open);
  self.bins = calloc((size_t)deepest + 1, sizeof *self.bins);
  self.place = calloc((size_t)deepest + 1, sizeof *self.place);
  self.failed = self.open == NULL || self.bins == NULL || self.place == NULL;
  for (int32_t i = 0; i < source->samples && !self.failed; i++) {
    add_sample(&self, i);
  }
  end_lane(&self);
  free(self.depth);
  free(self.open);
  free(self.bins);
  free(self.place);
  return self.failed ? STATUS_NO_MEMORY : STATUS_OK;
}
