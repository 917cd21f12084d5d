#include "sampler.h"

#ifdef HAVE_SAMPLER

#include <math.h>
#include <string.h>

#include "sampler_allocations.h"
#include "sampler_journal.h"
#include "sampler_readings.h"
#include "sampler_stack.h"
#include "sampler_system.h"

// Traces are long, so a deep stretch gets one for this many samples at most.
enum { SAMPLES_PER_TRACE = 100 };

// Waking takes a thread up to this long. Dating its sample from then would give
// that time to every wait, and take it from the work that follows.
static const double longest_waking = 100e-6;

static struct {
  reading held; // not journalled yet, if it has `collections`
  bool is_deep;
  int samples_until_trace;
} readings;

void readings_forget(void) {
  memset(&readings, 0, sizeof readings);
}

// Returns R's stack.
static span take_reading(reading *now) {
  const double wall = wall_clock();
  now->wall = now->wall == 0 ? wall : fmax(now->wall, wall - longest_waking);
  now->cpu = thread_cpu_clock();
  now->run = atomic_load(&journal->run);
  if (!stack_source_is_ours()) {
    now->flags |= READING_NO_LEVELS | READING_DISPLACED;
    readings.is_deep = false;
    return SPAN_OF("");
  }
  const span stack = read_r_stack(now);
  if ((now->flags & READING_TORN) == 0) {
    readings.is_deep = (now->flags & READING_DEEP) != 0;
  }
  return stack;
}

static void release_held(void) {
  if (readings.held.collections > 0) {
    journal_add_reading(EVENT_ALLOCATION, &readings.held);
    readings.held = (reading){0};
  }
}

reading add_reading(event_kind kind, reading now) {
  release_held();
  const span stack = take_reading(&now);
  now.text = journal_add_stack(EVENT_TEXT, stack);
  if ((now.flags & READING_TORN) != 0 && kind == EVENT_SAMPLE &&
      (now.flags & READING_WAITING) == 0) {
    return now; // its time goes to the next one
  }
  // Only samples earn traces, so that those too back off in a long job.
  if (kind != EVENT_ALLOCATION && readings.samples_until_trace > 0) {
    readings.samples_until_trace =
        readings.is_deep ? readings.samples_until_trace - 1 : 0;
  }
  allocations_count(kind, &now);
  if (kind == EVENT_BEGIN) {
    now.wall = wall_clock();
    now.cpu = thread_cpu_clock();
  }
  journal_add_reading(kind, &now);
  return now;
}

void add_collection(void) {
  const reading before = readings.held;
  reading *now = &readings.held;
  *now = (reading){.flags = READING_OURS | (before.flags & READING_MUTED),
                   .collections = before.collections + 1};
  (void)take_reading(now);
  allocations_count(EVENT_ALLOCATION, now);
  now->batched += before.batched;
  now->unplaced += before.unplaced;
  now->levels.dups += before.levels.dups;
}

bool is_trace_due(void) {
  return readings.is_deep && readings.samples_until_trace == 0;
}

void add_trace(span functions) {
  release_held();
  journal_add(EVENT_TRACE, functions);
  readings.samples_until_trace = SAMPLES_PER_TRACE;
}

#endif
