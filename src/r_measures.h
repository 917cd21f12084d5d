// Columns of measures, as R receives them.
#ifndef PROFTREE_R_MEASURES_H
#define PROFTREE_R_MEASURES_H

#include "core_measures.h"
#include "r_common.h"

// Puts a named list of zeroed columns in `list`, with NULL for each measure
// that the profile lacks, and points a table at them.
measure_table add_measures(SEXP list, R_xlen_t position, const profile *source,
                           int32_t rows);

// The same, but only of those whose names are `wanted`; NULL wants all.
measure_table add_some_measures(SEXP list, R_xlen_t position,
                                const profile *source, int32_t rows,
                                SEXP wanted);

// What turns a sum over all of a profile's runs into a figure for one.
double per_run_scale(SEXP x);

#endif
