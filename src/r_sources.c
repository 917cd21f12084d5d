// Entry points for finding source text and naming functions after it.
#include "core_calls.h"
#include "r_files.h"
#include "r_outline.h"
#include "r_profile.h"
#include "r_search.h"

static SEXP ffi_find_srcfiles(SEXP roots) {
  return find_srcfiles(roots);
}

static SEXP ffi_read_lines(SEXP path, SEXP size) {
  return read_lines(path, (size_t)Rf_asInteger(size));
}

// For each of `count` groups, its value if it has just one, or else NA.
static SEXP ffi_sole_values(SEXP groups, SEXP values, SEXP count) {
  const int32_t size = checked_length(groups);
  const int32_t *group = checked_integers(groups, size);
  const int32_t *value = checked_integers(values, size);
  const int32_t last = Rf_asInteger(count);
  SEXP result = Rf_allocVector(INTSXP, last);
  int32_t *sole = INTEGER(result);
  for (int32_t row = 0; row < last; row++) {
    sole[row] = NA_INTEGER;
  }
  for (int32_t i = 0; i < size; i++) {
    check_status(group[i] <= last ? STATUS_OK : STATUS_MALFORMED);
    if (group[i] > 0 && value[i] != NA_INTEGER) {
      sole[group[i] - 1] = value[i];
    }
  }
  for (int32_t i = 0; i < size; i++) {
    if (group[i] > 0 && value[i] != NA_INTEGER &&
        sole[group[i] - 1] != value[i]) {
      sole[group[i] - 1] = NA_INTEGER;
    }
  }
  return result;
}

static SEXP ffi_outline(SEXP code) {
  return outline_code(code);
}

typedef struct {
  SEXP x;
  SEXP lines;
  SEXP roles;
  SEXP wanted;
  call_table table;
} calls_job;

static void free_calls_job(void *job) {
  call_table_free(&((calls_job *)job)->table);
}

static SEXP calls_to_list(const call_table *table) {
  static const int32_t flags[] = {CALL_REPEATED, CALL_WORKS, CALL_WRAPS,
                                  CALL_METHOD};
  const size_t count = table->excess.size;
  SEXP result = PROTECT(
      new_list((const char *[]){"repeated", "works", "is_wrapper", "is_method",
                                "frame", "above", "site", "excess", ""}));
  int *is_set[COUNT_OF(flags)];
  for (size_t i = 0; i < COUNT_OF(flags); i++) {
    is_set[i] = LOGICAL(SET_VECTOR_ELT(
        result, (R_xlen_t)i, Rf_allocVector(LGLSXP, (R_xlen_t)count)));
  }
  int32_t *frame = add_integers(result, 4, count);
  int32_t *above = add_integers(result, 5, count);
  int32_t *site = add_integers(result, 6, count);
  double *excess = add_zeros(result, 7, count);
  for (size_t row = 0; row < count; row++) {
    const pair call = table->calls.items.at[row];
    const pair setting = pair_at(&table->settings, call.second);
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
      is_set[i][row] = (setting.second & flags[i]) != 0;
    }
    frame[row] = pair_at(&table->frames, call.first).first;
    above[row] = id_or_na(pair_at(&table->frames, call.first).second);
    site[row] = setting.first;
    excess[row] = table->excess.at[row];
  }
  UNPROTECT(1);
  return result;
}

static SEXP run_calls_job(void *data) {
  calls_job *job = data;
  const profile source = as_profile(job->x);
  const call_inputs inputs = {
      checked_integers(job->lines, source.frame_count),
      checked_integers(job->roles, source.function_count),
      checked_integers(job->wanted, source.function_count)};
  SEXP result = PROTECT(new_list((const char *[]){"of_stack", "calls", ""}));
  int32_t *stack_call = add_integers(result, 0, (size_t)source.stack_count);
  check_status(group_calls(&source, inputs, stack_call, &job->table));
  for (int32_t i = 0; i < source.stack_count; i++) {
    stack_call[i] = id_or_na(stack_call[i]);
  }
  SET_VECTOR_ELT(result, 1, calls_to_list(&job->table));
  UNPROTECT(1);
  return result;
}

static SEXP ffi_group_calls(SEXP x, SEXP lines, SEXP roles, SEXP wanted) {
  calls_job job = {.x = x, .lines = lines, .roles = roles, .wanted = wanted};
  return R_ExecWithCleanup(run_calls_job, &job, free_calls_job, &job);
}

const R_CallMethodDef sources_routines[] = {
    ROUTINE(find_srcfiles, 1), ROUTINE(outline, 1),     ROUTINE(read_lines, 2),
    ROUTINE(sole_values, 3),   ROUTINE(group_calls, 4), END_OF_ROUTINES};
