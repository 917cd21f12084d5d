#include "core_measures.h"

#include "core_paths.h"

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

// What one column is the sum of.
typedef struct {
  const profile *source;
  const int32_t *stack_row;
  double scale;
  const double *values;
  int32_t gc_function;
} summand;

static inline double sample_value(const summand *self, measure which,
                                  int32_t sample) {
  const profile *source = self->source;
  if (which == MEASURE_SAMPLES) {
    return source->duration[sample] > 0;
  }
  const double value = self->values[sample];
  return or_zero(self->scale * (which == MEASURE_WAIT
                                    ? source->duration[sample] - value
                                    : value));
}

// Called with a constant `which`, so that each copy has no branch on it.
static inline void add_column(const summand *self, measure which,
                              double *column) {
  const profile *source = self->source;
  for (int32_t i = 0; i < source->sample_count; i++) {
    const int32_t stack = source->sample_stack[i];
    const bool counts = which != MEASURE_GC ||
                        leaf_function(source, stack) == self->gc_function;
    if (counts && self->stack_row[stack] >= 0) {
      column[self->stack_row[stack]] += sample_value(self, which, i);
    }
  }
}

void add_samples(const profile *source, bool real_time, double scale,
                 const int32_t *stack_row, measure_table *table) {
  const double *clock =
      real_time || source->cpu == NULL ? source->duration : source->cpu;
  for (int which = 0; which < MEASURE_COUNT; which++) {
    double *column = table->column[which];
    if (column == NULL) {
      continue;
    }
    const double *values = sample_values(source, (measure)which);
    const summand self = {
        source, stack_row, scale, values != NULL ? values : clock,
        which == MEASURE_GC ? profile_find_function(source, GC_NAME) : 0};
    if (which == MEASURE_SAMPLES) {
      add_column(&self, MEASURE_SAMPLES, column);
    } else if (which == MEASURE_WAIT) {
      add_column(&self, MEASURE_WAIT, column);
    } else if (which != MEASURE_GC) {
      add_column(&self, MEASURE_TOTAL, column);
    } else if (self.gc_function != 0) {
      add_column(&self, MEASURE_GC, column);
    }
  }
}

void add_callees(const int32_t *parent, int32_t rows, measure_table *table) {
  for (int which = 0; which < MEASURE_COUNT; which++) {
    if (table->column[which] != NULL && which != MEASURE_SELF) {
      sum_below((parent_list){rows, parent}, 0, table->column[which]);
    }
  }
}
