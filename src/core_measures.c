#include "core_measures.h"

static const double *sample_values(const profile *source, measure which) {
  switch (which) {
  case MEASURE_CPU:
  case MEASURE_WAIT:
    return source->cpu;
  case MEASURE_ALLOC:
    return source->alloc;
  case MEASURE_RELEASE:
    return source->release;
  case MEASURE_DUPS:
    return source->dups;
  case MEASURE_CONS:
    return source->cons;
  default:
    return NULL;
  }
}

bool has_measure(const profile *source, measure which) {
  if (which == MEASURE_GC) {
    return source->has_gc;
  }
  return which <= MEASURE_SELF || sample_values(source, which) != NULL;
}

// A sample that lacks a value (NaN), as in a log whose parts had different
// settings, adds nothing.
static inline double or_zero(double value) {
  return value > 0 ? value : 0;
}

void add_samples(const profile *source, bool real_time, double scale,
                 const int32_t *stack_row, measure_table *table) {
  const double *clock =
      real_time || source->cpu == NULL ? source->duration : source->cpu;
  const int32_t gc = profile_find_function(source, GC_NAME);
  double *const *column = table->column;
  const double *values[MEASURE_COUNT];
  for (int which = 0; which < MEASURE_COUNT; which++) {
    values[which] = sample_values(source, (measure)which);
  }
  for (int32_t i = 0; i < source->sample_count; i++) {
    const int32_t stack = source->sample_stack[i];
    const int32_t row = stack_row[stack];
    if (row < 0) {
      continue;
    }
    const double time = or_zero(clock[i]) * scale;
    if (column[MEASURE_SAMPLES] != NULL) {
      column[MEASURE_SAMPLES][row] += source->duration[i] > 0;
    }
    if (column[MEASURE_TOTAL] != NULL) {
      column[MEASURE_TOTAL][row] += time;
    }
    if (column[MEASURE_SELF] != NULL) {
      column[MEASURE_SELF][row] += time;
    }
    if (column[MEASURE_GC] != NULL && gc != 0 &&
        leaf_function(source, stack) == gc) {
      column[MEASURE_GC][row] += time;
    }
    if (column[MEASURE_CPU] != NULL) {
      column[MEASURE_CPU][row] += or_zero(values[MEASURE_CPU][i]) * scale;
    }
    if (column[MEASURE_WAIT] != NULL) {
      column[MEASURE_WAIT][row] +=
          or_zero(source->duration[i] - values[MEASURE_WAIT][i]) * scale;
    }
    for (int which = MEASURE_ALLOC; which < MEASURE_COUNT; which++) {
      if (column[which] != NULL) {
        column[which][row] += or_zero(values[which][i]) * scale;
      }
    }
  }
}

void add_callees(const int32_t *parent, int32_t rows, measure_table *table) {
  for (int which = 0; which < MEASURE_COUNT; which++) {
    double *column = table->column[which];
    if (column == NULL || which == MEASURE_SELF) {
      continue;
    }
    for (int32_t row = rows - 1; row > 0; row--) {
      if (parent[row] >= 0) {
        column[parent[row]] += column[row];
      }
    }
  }
}
