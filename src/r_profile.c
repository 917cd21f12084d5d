#include "r_profile.h"

#include <R_ext/Memory.h>
#include <math.h>

static void read_functions(SEXP functions, profile *result) {
  SEXP names = list_get(functions, "name");
  SEXP libraries = list_get(functions, "library");
  const int32_t count = checked_length(names);
  require_shape(TYPEOF(names) == STRSXP && TYPEOF(libraries) == STRSXP &&
                XLENGTH(libraries) == count);
  const SEXP *name_of = STRING_PTR_RO(names);
  const SEXP *library_of = STRING_PTR_RO(libraries);
  const char **name = (const char **)R_alloc((size_t)count, sizeof *name);
  bool *is_native = (bool *)R_alloc((size_t)count, sizeof *is_native);
  for (int32_t i = 0; i < count; i++) {
    require_shape(name_of[i] != NA_STRING);
    name[i] = CHAR(name_of[i]);
    is_native[i] = library_of[i] != NA_STRING;
  }
  result->function_count = count;
  result->function_name = name;
  result->function_is_native = is_native;
}

static const double *optional_column(SEXP samples, const char *name,
                                     int32_t count) {
  SEXP column = list_get(samples, name);
  return column == R_NilValue ? NULL : checked_doubles(column, count);
}

static void read_samples(SEXP samples, profile *result) {
  const int32_t count = checked_length(list_get(samples, "stack"));
  result->sample_count = count;
  result->sample_stack = checked_integers(list_get(samples, "stack"), count);
  result->duration = checked_doubles(list_get(samples, "duration"), count);
  result->cpu = optional_column(samples, "cpu", count);
  result->alloc = optional_column(samples, "alloc", count);
  result->release = optional_column(samples, "release", count);
  result->dups = optional_column(samples, "dups", count);
  result->cons = optional_column(samples, "cons", count);
}

profile as_profile(SEXP x) {
  profile result = {.has_gc = list_flag(list_get(x, "info"), "has.gc")};
  read_functions(list_get(x, "functions"), &result);
  read_samples(list_get(x, "samples"), &result);

  SEXP frames = list_get(x, "frames");
  int32_t count = result.frame_count = checked_length(list_get(frames, "fun"));
  result.frame_function = checked_integers(list_get(frames, "fun"), count);
  result.frame_file = checked_integers(list_get(frames, "file"), count);
  result.frame_line = checked_integers(list_get(frames, "line"), count);

  SEXP stacks = list_get(x, "stacks");
  count = result.stack_count = checked_length(list_get(stacks, "parent"));
  result.stack_parent = checked_integers(list_get(stacks, "parent"), count);
  result.stack_frame = checked_integers(list_get(stacks, "frame"), count);

  const int32_t files = checked_length(list_get(list_get(x, "files"), "path"));
  require_shape(profile_is_valid(&result, files));
  return result;
}

view_options as_view(SEXP x) {
  SEXP view = list_get(x, "view");
  return (view_options){.real_time = list_flag(view, "real.time"),
                        .simplify = list_flag(view, "simplify"),
                        .collapse_recursion =
                            list_flag(view, "collapse.recursion"),
                        .show_native = list_flag(view, "native"),
                        .inverted = list_flag(view, "inverted"),
                        .rooted = list_flag(view, "rooted")};
}

typedef struct {
  profile source;
  view_options view;
  SEXP (*use)(const profile *, const folded_tree *);
  folded_tree tree;
} fold_job;

static SEXP run_fold_job(void *data) {
  fold_job *job = data;
  check_status(fold_stacks(&job->source, job->view, &job->tree));
  return job->use(&job->source, &job->tree);
}

static void free_fold_job(void *job) {
  folded_tree_free(&((fold_job *)job)->tree);
}

SEXP with_folded_tree(SEXP x, view_options view,
                      SEXP (*use)(const profile *, const folded_tree *)) {
  fold_job job = {.source = as_profile(x), .view = view, .use = use};
  return R_ExecWithCleanup(run_fold_job, &job, free_fold_job, &job);
}

SEXP strings_to_r(const string_table *table) {
  SEXP strings = PROTECT(Rf_allocVector(STRSXP, string_count(table)));
  for (int32_t id = 1; id <= string_count(table); id++) {
    const span text = string_at(table, id);
    SET_STRING_ELT(strings, id - 1,
                   Rf_mkCharLenCE(text.data, (int)text.size, CE_UTF8));
  }
  UNPROTECT(1);
  return strings;
}

static SEXP frames_to_r(const store *source) {
  const size_t count = source->frames.items.size;
  SEXP frames = PROTECT(new_list((const char *[]){"fun", "file", "line", ""}));
  int32_t *function = add_integers(frames, 0, count);
  int32_t *file = add_integers(frames, 1, count);
  int32_t *line = add_integers(frames, 2, count);
  for (size_t i = 0; i < count; i++) {
    const pair frame = source->frames.items.at[i];
    const pair location = frame.second == 0
                              ? (pair){0, NA_INTEGER}
                              : pair_at(&source->locations, frame.second);
    function[i] = id_or_na(frame.first);
    file[i] = id_or_na(location.first);
    line[i] = location.second;
  }
  UNPROTECT(1);
  return frames;
}

SEXP stacks_to_list(const pair_table *stacks) {
  SEXP result = PROTECT(new_list((const char *[]){"parent", "frame", ""}));
  int32_t *parent = add_integers(result, 0, stacks->items.size);
  int32_t *frame = add_integers(result, 1, stacks->items.size);
  for (size_t i = 0; i < stacks->items.size; i++) {
    parent[i] = stacks->items.at[i].first;
    frame[i] = stacks->items.at[i].second;
  }
  UNPROTECT(1);
  return result;
}

SEXP store_to_list(const store *source) {
  SEXP tables = PROTECT(
      new_list((const char *[]){"names", "paths", "frames", "stacks", ""}));
  SET_VECTOR_ELT(tables, 0, strings_to_r(&source->names));
  SET_VECTOR_ELT(tables, 1, strings_to_r(&source->files));
  SET_VECTOR_ELT(tables, 2, frames_to_r(source));
  SET_VECTOR_ELT(tables, 3, stacks_to_list(&source->stacks));
  UNPROTECT(1);
  return tables;
}

// Far above any real figure, and small enough that sums and squares are finite.
#define LARGEST_FIGURE 1e30

static void check_figures(SEXP column, bool may_be_unknown) {
  const double *values = REAL_RO(column);
  for (R_xlen_t i = 0, count = XLENGTH(column); i < count; i++) {
    require_shape(fabs(values[i]) < LARGEST_FIGURE ||
                  (may_be_unknown && isnan(values[i])));
  }
}

// The core copes with any number, but places, widths and R's comparisons need
// finite ones, and processes that exist.
static SEXP ffi_validate(SEXP x) {
  const profile source = as_profile(x);
  (void)as_view(x);
  SEXP samples = list_get(x, "samples");
  for (R_xlen_t i = 0; i < XLENGTH(samples); i++) {
    SEXP column = VECTOR_ELT(samples, i);
    if (TYPEOF(column) == REALSXP) {
      check_figures(column, column != list_get(samples, "time") &&
                                column != list_get(samples, "duration"));
    }
  }
  const int32_t count =
      checked_length(list_get(list_get(x, "processes"), "pid"));
  SEXP process = list_get(samples, "process");
  require_shape(count > 0 &&
                (process == R_NilValue ||
                 all_within(checked_integers(process, source.sample_count),
                            source.sample_count, 1, count)));
  return R_NilValue;
}

const R_CallMethodDef profile_routines[] = {ROUTINE(validate, 1),
                                            END_OF_ROUTINES};
