#include "r_measures.h"

measure_table add_measures(SEXP list, R_xlen_t position, const profile *source,
                           int32_t rows) {
  SEXP columns =
      new_list((const char *[]){"samples", "total", "self", "cpu", "wait", "gc",
                                "alloc", "release", "dups", "cons", ""});
  SET_VECTOR_ELT(list, position, columns);
  measure_table table = {0};
  for (int which = 0; which < MEASURE_COUNT; which++) {
    if (has_measure(source, (measure)which)) {
      table.column[which] = add_zeros(columns, which, (size_t)rows);
    }
  }
  return table;
}

double per_run_scale(SEXP x) {
  const double runs = Rf_asReal(list_get(list_get(x, "info"), "runs"));
  require_shape(runs > 0);
  return 1 / runs;
}
