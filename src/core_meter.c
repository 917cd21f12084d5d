// While no collection runs, the rise in R's heap levels is exactly what was
// allocated. A collection hides some of that: large vectors are therefore
// logged, and the rest of such an interval, less the collections' own time, is
// filled in at the rate of the intervals just before it.
#include "core_meter.h"

#include <math.h>

// How much an interval counts in the rate, against the one after it.
static const double rate_memory = 0.9;

// The same for a sample, in the mean length of a collection.
static const double gc_memory = 0.98;

// The part of an interval that starts or ends in a collection that is not it.
static const double share_outside_gc = 0.5;

// Growth beyond this many times the recent rate is something new.
static const double highest_flood = 3;

static void learn_rate(growth_rate *rate, heap_levels from, heap_levels to,
                       double seconds) {
  *rate = (growth_rate){rate->seconds * rate_memory + seconds,
                        rate->small * rate_memory + to.small - from.small,
                        rate->large * rate_memory + to.large - from.large,
                        rate->nodes * rate_memory + to.nodes - from.nodes};
}

static double at_least(double seen, double estimate) {
  return seen > estimate ? seen : estimate;
}

static double at_most(double seen, double bound) {
  return seen < bound ? seen : bound;
}

// Where collections come every few readings, the rate errs high. The rise to
// the highest level seen, and from the lowest, errs low, and the two are
// averaged.
static double hidden_by_range(const heap_meter *self, double from, double to,
                              double collections) {
  if (self->last_fall == 0 ||
      self->readings - self->last_fall > RECENT_READINGS / 8) {
    return INFINITY;
  }
  double top = from;
  double bottom = to;
  for (size_t i = 0; i < RECENT_READINGS && i < self->readings; i++) {
    top = at_least(top, self->recent_large[i]);
    bottom = at_most(bottom, self->recent_large[i]);
  }
  return to - from + collections * (top - bottom);
}

// `scale` is the interval's length outside collections, over the rate's.
static heap_change estimate_change(const growth_rate *rate, heap_levels from,
                                   heap_levels to, double scale,
                                   double by_range) {
  const double small =
      at_least(rise(from.small, to.small), rate->small * scale);
  const double by_rate = rate->large * scale;
  const double large = at_least(rise(from.large, to.large),
                                (by_rate + at_most(by_rate, by_range)) / 2);
  return (heap_change){
      small + large,
      rise(to.small + to.large, from.small + from.large + small + large),
      at_least(rise(from.nodes, to.nodes), rate->nodes * scale)};
}

static double seconds_outside_gc(const heap_meter *self, double seconds,
                                 double collections, bool is_in_gc) {
  const double each = self->gc_seconds / at_least(self->gc_count, 1);
  const bool has_end_in_gc = is_in_gc || self->was_in_gc;
  return has_end_in_gc && collections == 1 ? seconds * share_outside_gc
                                           : rise(collections * each, seconds);
}

// How many collections ended in the interval. Many may leave no fall to see.
static double count_collections(heap_meter *self, const reading *now,
                                bool has_fallen) {
  const double counted = rise(self->has_uncounted_fall, now->collections);
  self->has_uncounted_fall =
      now->collections == 0 && (has_fallen || self->has_uncounted_fall);
  return at_least(counted, has_fallen);
}

static heap_change change_since_last(heap_meter *self, const reading *now,
                                     bool is_in_gc) {
  heap_levels from = self->last.levels;
  const heap_levels to = now->levels;
  // R logs an allocation before it counts it, and a sample can fall between.
  if (to.large != from.large || to.nodes != from.nodes || now->bytes > 0 ||
      now->batched > 0) {
    from.large += self->logged;
    self->logged = 0;
  }
  const double seconds = now->cpu - self->last.cpu;
  growth_rate *rate = &self->rates[(now->flags & READING_MUTED) != 0];
  const bool has_fallen =
      to.small < from.small || to.large < from.large || to.nodes < from.nodes;
  const double collections = count_collections(self, now, has_fallen);
  if (collections == 0 && !is_in_gc && !self->was_in_gc) {
    learn_rate(rate, from, to, seconds);
  } else if (collections > 0 && !self->is_exact &&
             !(is_in_gc && self->was_in_gc)) {
    const double by_range =
        hidden_by_range(self, from.large, to.large, collections);
    const double outside =
        seconds_outside_gc(self, seconds, collections, is_in_gc);
    self->last_fall = self->readings;
    // A rate that is known from little time is not stretched over much.
    const double scale = outside < rate->seconds * collections
                             ? outside / rate->seconds
                             : collections;
    return estimate_change(rate, from, to, scale, by_range);
  }
  return heap_change_between(from, to);
}

static double vector_rate(const growth_rate *rate) {
  return rate->seconds > 0 ? (rate->small + rate->large) / rate->seconds : 0;
}

static void time_collections(heap_meter *self, event_kind kind,
                             const reading *now, bool is_in_gc) {
  self->gc_count += now->collections;
  if (kind == EVENT_SAMPLE) {
    self->gc_seconds = self->gc_seconds * gc_memory +
                       (is_in_gc ? now->cpu - self->sample_cpu : 0);
    self->gc_count *= gc_memory;
  }
  if (kind == EVENT_SAMPLE || kind == EVENT_BEGIN) {
    self->sample_cpu = now->cpu;
  }
}

static heap_change read_levels(heap_meter *self, const reading *now,
                               bool is_in_gc) {
  heap_change change = {0};
  if (self->has_last) {
    const double muted = vector_rate(&self->rates[1]);
    const double loggable = rise(vector_rate(&self->rates[0]), muted);
    const double expected = muted * (now->cpu - self->last.cpu);
    change = change_since_last(self, now, is_in_gc);
    if ((now->flags & READING_FLOODED) != 0 && loggable > 0) {
      self->flood =
          at_most(change.alloc, expected * highest_flood) * loggable / muted;
    }
  } else {
    self->logged = 0;
  }
  self->recent_large[self->readings++ % RECENT_READINGS] = now->levels.large;
  self->last = *now;
  self->has_last = true;
  self->was_in_gc = is_in_gc;
  return change;
}

heap_change meter_read(heap_meter *self, event_kind kind, const reading *now,
                       bool is_in_gc) {
  heap_change change = {0};
  time_collections(self, kind, now, is_in_gc);
  self->logged += now->batched;
  self->flood = 0;
  if ((now->flags & READING_NO_LEVELS) == 0) {
    change = read_levels(self, now, is_in_gc);
  }
  // The next levels will include this vector, which is counted already.
  self->logged += rise(VECTOR_HEADER_BYTES, now->bytes);
  return change;
}
