// A sample stands for all the time since the one before it, as measured, so the
// rows add up to the clock. Time after a stretch's last sample waits for the
// group's next one. Memory that is known only from heap levels waits likewise,
// for the next sample that finds R running its own code.
#include "core_timeline.h"

#include <math.h>

#include "core_weigh.h"

enum { MAX_GROUPS = 1 << 16 };

// A gap at the end this much longer than the last sample is not that sample's.
static const double unsampled_ratio = 20;
static const double unsampled_seconds = 0.05;

static bool require_memory(timeline *self, bool obtained) {
  if (!obtained) {
    store_fail(&self->result->store, STATUS_NO_MEMORY);
  }
  return obtained;
}

static const stretch *present_stretch(const timeline *self) {
  return &self->stretches.at[self->stretch];
}

static account *present_account(const timeline *self) {
  return &self->accounts.at[present_stretch(self)->group];
}

static sample_row *row_at(const timeline *self, size_t number) {
  return &self->result->rows.at[number - 1];
}

static int32_t marker_stack(timeline *self, span name) {
  return store_push_name(&self->result->store, 0, name);
}

// Returns the row's number, or 0.
static size_t add_row(timeline *self, const reading *now, int32_t stack) {
  const stretch *in = present_stretch(self);
  sample_row row = {.stack = stack,
                    .native = now->native,
                    .run = now->run,
                    .process = self->process,
                    .group = in->group,
                    .time = in->time + (now->wall - in->wall),
                    .levels = now->levels};
  if ((now->flags & READING_NO_LEVELS) != 0) {
    row.levels = (heap_levels){NAN, NAN, NAN, 0};
  }
  row.levels.dups = 0;
  const deep_row deep = {self->result->rows.size, self->episode};
  const bool is_added =
      VECTOR_PUSH(self->result->rows, row) &&
      ((now->flags & READING_DEEP) == 0 || VECTOR_PUSH(self->deep.rows, deep));
  return require_memory(self, is_added) ? self->result->rows.size : 0;
}

static void pay_time(account *owed, sample_row *row) {
  row->duration += owed->duration;
  row->cpu += owed->cpu;
  row->change.release += owed->change.release;
  owed->duration = owed->cpu = owed->change.release = 0;
}

static void pay_memory(account *owed, sample_row *row) {
  row->change.alloc += owed->change.alloc;
  row->change.cons += owed->change.cons;
  row->levels.dups += owed->dups;
  owed->change.alloc = owed->change.cons = owed->dups = 0;
}

static void count_time(timeline *self, double wall, double cpu) {
  account *owed = present_account(self);
  owed->duration += rise(self->wall, wall);
  owed->cpu += rise(self->cpu, cpu);
  self->wall += rise(self->wall, wall);
  self->cpu = cpu;
}

static bool is_gc(const timeline *self, int32_t stack) {
  return stack != 0 && store_leaf(&self->result->store, stack) == self->gc_name;
}

// Adds to the latest sums in proportion, and returns how much it has added.
static double extend_sums(timeline *self, double bytes) {
  if (bytes == 0 || self->first_sum == 0) {
    return 0;
  }
  double total = 0;
  for (size_t i = self->first_sum; i <= self->last_sum; i++) {
    total += row_at(self, i)->change.alloc;
  }
  for (size_t i = self->first_sum; i <= self->last_sum; i++) {
    row_at(self, i)->change.alloc *= 1 + bytes / total;
  }
  return bytes;
}

static void count_memory(timeline *self, event_kind kind, const reading *now,
                         int32_t stack) {
  account *owed = present_account(self);
  const heap_change change =
      meter_read(&self->meter, kind, now, is_gc(self, stack));
  owed->change.alloc +=
      change.alloc - extend_sums(self, self->meter.flood) + now->unplaced;
  owed->change.release += change.release;
  owed->change.cons += change.cons;
  owed->dups += now->levels.dups;
}

// Under torture every allocation follows a collection, so what the levels show
// was allocated by the code that was last seen collecting.
static void pay_tortured_memory(timeline *self) {
  account *owed = present_account(self);
  if (is_gc(self, self->sample_stack) &&
      (owed->change.alloc > 0 || owed->change.cons > 0 || owed->dups > 0)) {
    const int32_t caller =
        store_parent(&self->result->store, self->sample_stack);
    const size_t number = add_row(self, &self->sample, caller);
    if (number != 0) {
      pay_memory(owed, row_at(self, number));
    }
  }
}

static void add_sample(timeline *self, const reading *now, int32_t stack) {
  account *owed = present_account(self);
  const size_t number = owed->duration > 0 ? add_row(self, now, stack) : 0;
  if (number == 0) {
    return;
  }
  sample_row *row = row_at(self, number);
  row->is_waiting = (now->flags & READING_WAITING) != 0;
  pay_time(owed, row);
  owed->last_timed = number;
  if (!row->is_waiting && !is_gc(self, stack)) {
    pay_memory(owed, row);
    owed->last_running = number;
  }
}

static void add_wait(timeline *self, event_kind kind, const reading *now) {
  reading wait = self->sample;
  int32_t stack = self->sample_stack;
  if (kind == EVENT_UNSEEN_WAIT) {
    wait.flags &= ~(uint32_t)READING_DEEP;
    wait.native = 0;
    stack = marker_stack(self, SPAN_OF(WAITING_NAME));
  }
  wait.wall = now->wall;
  wait.run = now->run;
  wait.flags |= READING_WAITING;
  count_time(self, now->wall, self->cpu);
  add_sample(self, &wait, stack);
}

// Returns the row's number, or 0.
static size_t add_bytes(timeline *self, const reading *now, int32_t stack) {
  const size_t number = add_row(self, now, stack);
  if (number != 0) {
    row_at(self, number)->change.alloc = now->bytes;
  }
  return number;
}

static void add_allocation(timeline *self, const reading *now, int32_t stack) {
  reading after = *now;
  after.levels.large += now->bytes;
  if ((now->flags & READING_OURS) == 0) {
    (void)add_bytes(self, &after, stack);
  }
}

static void add_sum(timeline *self, const reading *now, int32_t stack) {
  const size_t number = add_bytes(self, now, stack);
  if (self->first_sum == 0 || number != self->last_sum + 1) {
    self->first_sum = number;
  }
  self->last_sum = number;
}

static void begin(timeline *self, const reading *now) {
  if (self->process == 0) {
    while (self->accounts.size <= (size_t)now->group) {
      if (!require_memory(self, VECTOR_PUSH(self->accounts, (account){0}))) {
        return;
      }
    }
    const stretch next = {now->wall, self->accounts.at[now->group].clock,
                          now->group};
    if (!require_memory(self, VECTOR_PUSH(self->stretches, next))) {
      return;
    }
    self->stretch = self->stretches.size - 1;
  }
  self->is_timing = self->stretches.size > 0;
  self->wall = now->wall;
  self->cpu = now->cpu;
  self->sample = *now;
  self->sample_stack = 0;
  self->first_sum = 0;
  self->meter.has_last = false;
  (void)meter_read(&self->meter, EVENT_BEGIN, now, false);
}

// A worker's rows belong to the stretch that the profiled process was in.
static void follow_stretches(timeline *self, double wall) {
  size_t low = self->stretch;
  for (size_t high = self->stretches.size; high - low > 1;) {
    const size_t middle = low + (high - low) / 2;
    *(self->stretches.at[middle].wall <= wall ? &low : &high) = middle;
  }
  self->stretch = low;
}

void timeline_add(timeline *self, event_kind kind, const reading *now,
                  int32_t stack) {
  if (kind == EVENT_BEGIN && now->group >= 0 && now->group < MAX_GROUPS) {
    begin(self, now);
    return;
  }
  if (!self->is_timing) {
    return;
  }
  follow_stretches(self, now->wall);
  if (kind == EVENT_SITE_SUM) {
    add_sum(self, now, stack);
    return;
  }
  present_account(self)->run = now->run;
  if (kind == EVENT_SAME_WAIT || kind == EVENT_UNSEEN_WAIT) {
    add_wait(self, kind, now);
    return;
  }
  if ((now->flags & READING_DISPLACED) != 0) {
    stack = marker_stack(self, SPAN_OF(NOT_SAMPLED_NAME));
  }
  count_memory(self, kind, now, stack);
  if (self->meter.is_exact) {
    pay_tortured_memory(self);
  }
  self->episode += (now->flags & READING_DEEP) == 0;
  if (kind == EVENT_ALLOCATION) {
    add_allocation(self, now, stack);
    return;
  }
  count_time(self, now->wall, now->cpu);
  self->sample = *now;
  self->sample_stack = stack;
  if (kind == EVENT_SAMPLE) {
    add_sample(self, now, stack);
  } else {
    const stretch *in = present_stretch(self);
    present_account(self)->clock = in->time + (now->wall - in->wall);
    self->is_timing = false;
  }
}

void timeline_add_trace(timeline *self, int32_t stack) {
  const deep_trace trace = {stack, self->episode};
  require_memory(self, VECTOR_PUSH(self->deep.traces, trace));
}

void timeline_start_process(timeline *self, int32_t process) {
  self->process = process;
  self->first_row = self->result->rows.size;
  self->stretch = 0;
  self->is_timing = false;
  self->episode++;
  for (size_t group = 0; group < self->accounts.size; group++) {
    self->accounts.at[group] = (account){0};
  }
}

// Gives what is still owed to the last rows, or to a new one if none will do.
static void settle(timeline *self, account *owed, int32_t group) {
  const bool has_sample = owed->last_timed != 0;
  const bool is_unsampled =
      owed->duration > unsampled_seconds && has_sample &&
      owed->duration >
          unsampled_ratio * row_at(self, owed->last_timed)->duration;
  if (owed->duration > 0 && (!has_sample || is_unsampled)) {
    reading rest = self->sample;
    rest.run = owed->run;
    rest.flags &= ~(uint32_t)READING_DEEP;
    owed->last_timed = add_row(
        self, &rest,
        is_unsampled ? marker_stack(self, SPAN_OF(NOT_SAMPLED_NAME)) : 0);
  }
  if (owed->last_timed == 0) {
    return;
  }
  sample_row *last = row_at(self, owed->last_timed);
  last->group = group;
  last->time = self->process == 0 ? owed->clock : last->time;
  pay_time(owed, last);
  pay_memory(owed,
             owed->last_running != 0 ? row_at(self, owed->last_running) : last);
}

void timeline_end_process(timeline *self) {
  sample_rows *rows = &self->result->rows;
  for (size_t group = 0; group < self->accounts.size; group++) {
    settle(self, &self->accounts.at[group], (int32_t)group);
    if (self->accounts.at[group].last_timed != 0) {
      share_cpu(rows->at + self->first_row, rows->size - self->first_row,
                (int32_t)group);
    }
  }
}

void timeline_free(timeline *self) {
  free(self->deep.rows.at);
  free(self->deep.traces.at);
  free(self->stretches.at);
  free(self->accounts.at);
}
