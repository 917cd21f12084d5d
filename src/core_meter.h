// Works out what was allocated between readings of the heap.
#ifndef PROFTREE_CORE_METER_H
#define PROFTREE_CORE_METER_H

#include "core_journal.h"

enum { RECENT_READINGS = 128 };

// A running mean of recent growth.
typedef struct {
  double seconds;
  double small;
  double large;
  double nodes;
} growth_rate;

typedef struct {
  bool is_exact; // every allocation is logged, so nothing is estimated
  bool has_last;
  bool was_in_gc;
  reading last;
  double logged;        // bytes that were logged, which `last` does not include
  growth_rate rates[2]; // while logging, and while muted
  double recent_large[RECENT_READINGS]; // a ring of levels
  size_t readings;
  bool has_uncounted_fall; // seen before a finalizer could count it
  double gc_seconds;       // running sums, for how long a collection takes
  double gc_count;
  double sample_cpu;
  size_t last_fall; // the reading that it was seen at, or 0
  double flood;     // of the last change's `alloc`, what a log would have had
} heap_meter;

// What happened since the last reading, apart from logged allocations.
heap_change meter_read(heap_meter *self, event_kind kind, const reading *now,
                       bool is_in_gc);

#endif
