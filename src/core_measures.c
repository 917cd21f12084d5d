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

// Samples are added a block at a time and a column at a time, which keeps each
// loop free of branches and its inputs in the cache.
enum { BLOCK_SAMPLES = 1024 };

typedef struct {
  int32_t size;
  int32_t sample[BLOCK_SAMPLES];
  int32_t row[BLOCK_SAMPLES];
} sample_block;

static void add_values(const sample_block *block, const double *values,
                       double scale, double *column) {
  for (int32_t i = 0; i < block->size; i++) {
    column[block->row[i]] += or_zero(values[block->sample[i]] * scale);
  }
}

static void add_counts(const sample_block *block, const profile *source,
                       double *column) {
  for (int32_t i = 0; i < block->size; i++) {
    column[block->row[i]] += source->duration[block->sample[i]] > 0;
  }
}

static void add_waits(const sample_block *block, const profile *source,
                      double scale, double *column) {
  for (int32_t i = 0; i < block->size; i++) {
    const int32_t sample = block->sample[i];
    column[block->row[i]] +=
        or_zero((source->duration[sample] - source->cpu[sample]) * scale);
  }
}

static void keep_leaves(sample_block *block, const profile *source,
                        int32_t function) {
  int32_t kept = 0;
  for (int32_t i = 0; function != 0 && i < block->size; i++) {
    const int32_t sample = block->sample[kept] = block->sample[i];
    block->row[kept] = block->row[i];
    kept += leaf_function(source, source->sample_stack[sample]) == function;
  }
  block->size = kept;
}

void add_samples(const profile *source, bool real_time, double scale,
                 const int32_t *stack_row, measure_table *table) {
  const double *clock =
      real_time || source->cpu == NULL ? source->duration : source->cpu;
  double *const *column = table->column;
  const int32_t gc = profile_find_function(source, GC_NAME);
  sample_block block;
  for (int32_t next = 0; next < source->sample_count;) {
    int32_t size = 0;
    for (; next < source->sample_count && size < BLOCK_SAMPLES; next++) {
      block.sample[size] = next;
      block.row[size] = stack_row[source->sample_stack[next]];
      size += block.row[size] >= 0;
    }
    block.size = size;
    for (int which = 0; which < MEASURE_COUNT; which++) {
      if (column[which] == NULL || which == MEASURE_GC) {
        continue;
      }
      if (which == MEASURE_SAMPLES) {
        add_counts(&block, source, column[which]);
      } else if (which == MEASURE_WAIT) {
        add_waits(&block, source, scale, column[which]);
      } else {
        const double *values = sample_values(source, (measure)which);
        add_values(&block, values != NULL ? values : clock, scale,
                   column[which]);
      }
    }
    if (column[MEASURE_GC] != NULL) {
      keep_leaves(&block, source, gc);
      add_values(&block, clock, scale, column[MEASURE_GC]);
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
