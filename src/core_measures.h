// Sums of samples: the one place that says what each measure means.
#ifndef PROFTREE_CORE_MEASURES_H
#define PROFTREE_CORE_MEASURES_H

#include "core_profile.h"

typedef enum {
  MEASURE_SAMPLES,
  MEASURE_TOTAL,
  MEASURE_SELF,
  MEASURE_CPU,
  MEASURE_WAIT,
  MEASURE_GC,
  MEASURE_ALLOC,
  MEASURE_RELEASE,
  MEASURE_DUPS,
  MEASURE_CONS,
  MEASURE_COUNT
} measure;

// A column for each measure, null where the profile does not have it.
typedef struct {
  double *column[MEASURE_COUNT];
} measure_table;

bool has_measure(const profile *source, measure which);

// Adds each sample, times `scale`, to row `stack_row[its stack]` of every
// column that the table has. `self` gets the same as `total`. A negative row
// leaves the sample out. Counts of samples are not scaled.
void add_samples(const profile *source, bool real_time, double scale,
                 const int32_t *stack_row, measure_table *table);

// In every column but `self`, adds each row into its parent, which comes before
// it; -1 is none.
void add_callees(const int32_t *parent, int32_t rows, measure_table *table);

#endif
