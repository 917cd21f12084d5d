// Entry points for passes over a tree, and for sums by group.
#include <R_ext/Memory.h>
#include <math.h>

#include "r_common.h"

static SEXP ffi_sum_paths(SEXP parents, SEXP values, SEXP is_above) {
  const parent_list tree = checked_parents(parents);
  const double *value = checked_doubles(values, tree.nodes);
  const bool above = Rf_asLogical(is_above) == 1;
  SEXP result = Rf_allocVector(REALSXP, tree.nodes);
  double *sums = REAL(result);
  for (int32_t i = 0; i < tree.nodes; i++) {
    sums[i] = value[i];
  }
  if (above) {
    sum_above(tree, sums);
  } else {
    sum_below(tree, 1, sums);
  }
  return result;
}

static SEXP ffi_find_nearest(SEXP parents, SEXP flags) {
  const parent_list tree = checked_parents(parents);
  const int32_t *flag = checked_flags(flags, tree.nodes);
  SEXP result = Rf_allocVector(INTSXP, tree.nodes);
  find_nearest(tree, flag, INTEGER(result));
  return result;
}

// No key may exceed the number of nodes.
static SEXP ffi_flag_outermost(SEXP parents, SEXP keys) {
  const parent_list tree = checked_parents(parents);
  const int32_t *key = checked_ids(keys, tree.nodes, tree.nodes);
  const int32_t key_count = greatest_id(key, tree.nodes);
  int32_t *last = (int32_t *)S_alloc(key_count + 1, sizeof *last);
  SEXP result = Rf_allocVector(LGLSXP, tree.nodes);
  flag_outermost(tree, key, last, LOGICAL(result));
  return result;
}

// Adds `values` to `sums`, which has `count` groups.
static void add_values(SEXP values, SEXP groups, int32_t count, double *sums) {
  const int32_t size = checked_length(values);
  const double *value = checked_doubles(values, size);
  const int32_t *group = checked_ids(groups, size, count);
  for (int32_t i = 0; i < size; i++) {
    if (group[i] > 0) {
      sums[group[i] - 1] += value[i];
    }
  }
}

static SEXP ffi_sum_groups(SEXP values, SEXP groups, SEXP count) {
  SEXP sums = PROTECT(new_zeros(Rf_asInteger(count)));
  add_values(values, groups, checked_length(sums), REAL(sums));
  UNPROTECT(1);
  return sums;
}

// The greatest of the values, or 0, in each of the groups from 1 to `count`.
static SEXP ffi_group_maxima(SEXP values, SEXP groups, SEXP count) {
  const int32_t size = checked_length(values);
  const double *value = checked_doubles(values, size);
  const int32_t *group = checked_ids(groups, size, Rf_asInteger(count));
  SEXP result = new_zeros(Rf_asInteger(count));
  double *greatest = REAL(result);
  for (int32_t i = 0; i < size; i++) {
    if (group[i] > 0 && value[i] > greatest[group[i] - 1]) {
      greatest[group[i] - 1] = value[i];
    }
  }
  return result;
}

// The sums of the values at `rows` of a tree: by row, and then by the rows'
// keys. With callees, a root still gives its key only its own values.
static SEXP ffi_item_sums(SEXP parents, SEXP keys, SEXP values, SEXP rows,
                          SEXP with_callees) {
  const parent_list tree = checked_parents(parents);
  const int32_t *key = checked_ids(keys, tree.nodes, INT32_MAX - tree.nodes);
  SEXP sums = PROTECT(new_zeros(tree.nodes + greatest_id(key, tree.nodes)));
  double *by_row = REAL(sums);
  add_values(values, rows, tree.nodes, by_row);
  const bool adds_callees = Rf_asLogical(with_callees) == 1;
  for (int32_t i = 0; i < tree.nodes; i++) {
    if (key[i] > 0 && (!adds_callees || tree.parent[i] <= 0)) {
      by_row[tree.nodes + key[i] - 1] += by_row[i];
    }
  }
  if (adds_callees) {
    sum_below(tree, 1, by_row);
    for (int32_t i = 0; i < tree.nodes; i++) {
      if (key[i] > 0 && tree.parent[i] > 0) {
        by_row[tree.nodes + key[i] - 1] += by_row[i];
      }
    }
  }
  UNPROTECT(1);
  return sums;
}

static SEXP ffi_round_along(SEXP values, SEXP scale) {
  const int32_t count = checked_length(values);
  const double *value = checked_doubles(values, count);
  const double factor = Rf_asReal(scale);
  SEXP result = Rf_allocVector(REALSXP, count);
  double *whole = REAL(result);
  double owed = 0;
  for (int32_t i = 0; i < count; i++) {
    whole[i] = 0;
    if (value[i] != 0) {
      owed += value[i] * factor;
      whole[i] = floor(owed + 0.5);
      owed -= whole[i];
    }
  }
  return result;
}

const R_CallMethodDef paths_routines[] = {
    ROUTINE(sum_paths, 3),      ROUTINE(find_nearest, 2),
    ROUTINE(flag_outermost, 2), ROUTINE(sum_groups, 3),
    ROUTINE(group_maxima, 3),   ROUTINE(item_sums, 5),
    ROUTINE(round_along, 2),    END_OF_ROUTINES};
