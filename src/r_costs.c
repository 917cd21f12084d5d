// Entry points for the exports that hold costs by raw stack and source line.
// Here stacks count from 1, which is the root.
#include <R_ext/Memory.h>

#include "core_pprof.h"
#include "r_measures.h"
#include "r_profile.h"

// The measures per run of the samples that end in each of these stacks.
static SEXP ffi_stack_measures(SEXP x, SEXP stacks) {
  const profile source = as_profile(x);
  const int32_t count = checked_length(stacks);
  const int32_t *stack = checked_integers(stacks, count);
  require_shape(all_within(stack, count, 1, source.stack_count + 1));
  int32_t *row = scratch_ids((size_t)source.stack_count + 1);
  for (int32_t i = 0; i <= source.stack_count; i++) {
    row[i] = -1;
  }
  for (int32_t i = 0; i < count; i++) {
    row[stack[i] - 1] = i;
  }
  SEXP result = PROTECT(Rf_allocVector(VECSXP, 1));
  measure_table sums = add_measures(result, 0, &source, count);
  add_samples(&source, as_view(x).real_time, per_run_scale(x), row, &sums);
  UNPROTECT(1);
  return VECTOR_ELT(result, 0);
}

// located_stacks() in R/write-costs.R describes the result.
static SEXP ffi_locate_stacks(SEXP x, SEXP call_tree) {
  const profile source = as_profile(x);
  const parent_list tree = checked_parents(list_get(call_tree, "parent"));
  const int32_t count = source.stack_count + 1;
  const int32_t *row =
      checked_ids(list_get(call_tree, "stack.row"), count, tree.nodes);
  SEXP result =
      PROTECT(new_list((const char *[]){"caller", "file", "line", ""}));
  int32_t *caller = add_integers(result, 0, (size_t)count);
  int32_t *file = add_integers(result, 1, (size_t)count);
  int32_t *line = add_integers(result, 2, (size_t)count);
  caller[0] = 0;
  file[0] = line[0] = id_or_na(0);
  for (int32_t i = 1; i < count; i++) {
    const int32_t parent = source.stack_parent[i - 1];
    const int32_t frame = source.stack_frame[i - 1] - 1;
    const bool is_call = row[i] > 0 && row[i] != row[parent];
    const bool is_root = is_call && tree.parent[row[i] - 1] <= 0;
    caller[i] = is_root ? 0 : is_call ? parent + 1 : caller[parent];
    if (source.frame_file[frame] > 0 && source.frame_line[frame] > 0) {
      file[i] = source.frame_file[frame];
      line[i] = source.frame_line[frame];
    } else {
      file[i] = file[is_call ? 0 : parent];
      line[i] = line[is_call ? 0 : parent];
    }
  }
  UNPROTECT(1);
  return result;
}

// Reads a table of two integer columns, and returns its length.
static int32_t read_pairs(SEXP table, const int32_t **first,
                          const int32_t **second) {
  const int32_t count = checked_length(VECTOR_ELT(table, 0));
  *first = checked_integers(VECTOR_ELT(table, 0), count);
  *second = checked_integers(VECTOR_ELT(table, 1), count);
  return count;
}

static SEXP ffi_encode_pprof(SEXP tables) {
  pprof_profile source = {0};
  source.strings = as_spans(list_get(tables, "strings"));
  source.string_count = checked_length(list_get(tables, "strings"));
  source.comment = Rf_asInteger(list_get(tables, "comment"));
  source.type_count = read_pairs(list_get(tables, "types"), &source.type_name,
                                 &source.type_unit);
  source.function_count =
      read_pairs(list_get(tables, "functions"), &source.function_name,
                 &source.function_file);
  source.location_count =
      read_pairs(list_get(tables, "locations"), &source.location_function,
                 &source.location_line);
  source.tree = checked_parents(list_get(tables, "parent"));
  source.node_location =
      checked_integers(list_get(tables, "location"), source.tree.nodes);
  source.sample_count = checked_length(list_get(tables, "samples"));
  source.sample_node = checked_ids(list_get(tables, "samples"),
                                   source.sample_count, source.tree.nodes);
  const double **values =
      (const double **)R_alloc((size_t)source.type_count, sizeof *values);
  for (int32_t i = 0; i < source.type_count; i++) {
    values[i] = checked_doubles(VECTOR_ELT(list_get(tables, "values"), i),
                                source.sample_count);
  }
  source.values = values;
  byte_vector bytes = {0};
  return take_bytes(&bytes, encode_pprof(&source, &bytes));
}

const R_CallMethodDef costs_routines[] = {
    ROUTINE(stack_measures, 2), ROUTINE(locate_stacks, 2),
    ROUTINE(encode_pprof, 1), END_OF_ROUTINES};
