#include "r_measures.h"

measure_table add_some_measures(SEXP list, R_xlen_t position,
                                const profile *source, int32_t rows,
                                SEXP wanted) {
  const char *names[] = {"samples", "total",   "self", "cpu",  "wait", "gc",
                         "alloc",   "release", "dups", "cons", ""};
  SEXP columns = new_list(names);
  SET_VECTOR_ELT(list, position, columns);
  measure_table table = {0};
  for (int which = 0; which < MEASURE_COUNT; which++) {
    if (has_measure(source, (measure)which) &&
        (wanted == R_NilValue || has_string(wanted, names[which]))) {
      table.column[which] = add_zeros(columns, which, (size_t)rows);
    }
  }
  return table;
}

measure_table add_measures(SEXP list, R_xlen_t position, const profile *source,
                           int32_t rows) {
  return add_some_measures(list, position, source, rows, R_NilValue);
}

double per_run_scale(SEXP x) {
  const double runs = Rf_asReal(list_get(list_get(x, "info"), "runs"));
  require_shape(runs > 0);
  return 1 / runs;
}
