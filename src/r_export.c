// Entry points for exports and plots.
#include <R_ext/Memory.h>
#include <R_ext/Utils.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "core_pprof.h"
#include "core_rows.h"
#include "core_spans.h"
#include "r_measures.h"
#include "r_profile.h"

enum { WRITE_BYTES = 256 << 10 };

static void require_shape(bool holds) {
  check_status(holds ? STATUS_OK : STATUS_MALFORMED);
}

// Ids that are none or at most `limit`.
static const int32_t *as_ids(SEXP ids, int32_t count, int32_t limit) {
  const int32_t *id = checked_integers(ids, count);
  bool within = true;
  for (int32_t i = 0; i < count; i++) {
    within &= id[i] <= limit;
  }
  require_shape(within);
  return id;
}

static parent_list as_parents(SEXP parents) {
  const int32_t count = checked_length(parents);
  const parent_list tree = {count, checked_integers(parents, count)};
  bool ordered = true;
  for (int32_t i = 0; i < count; i++) {
    ordered &= tree.parent[i] <= i;
  }
  require_shape(ordered);
  return tree;
}

static const span *as_spans(SEXP strings) {
  require_shape(TYPEOF(strings) == STRSXP);
  const int32_t count = checked_length(strings);
  span *texts = (span *)R_alloc((size_t)count + 1, sizeof *texts);
  for (int32_t i = 0; i < count; i++) {
    const char *text = Rf_translateCharUTF8(STRING_ELT(strings, i));
    texts[i] = (span){text, strlen(text)};
  }
  return texts;
}

static const char *as_path(SEXP path) {
  return Rf_translateChar(Rf_asChar(path));
}

// Reads a list from lookup_column() or path_column(), and returns its length.
static int32_t read_labelled(SEXP list, text_column *column) {
  SEXP ids = list_get(list, "ids");
  int32_t limit = checked_length(list_get(list, "labels"));
  column->kind = COLUMN_LOOKUP;
  column->labels = as_spans(list_get(list, "labels"));
  if (list_get(list, "parent") != R_NilValue) {
    const parent_list tree = as_parents(list_get(list, "parent"));
    column->kind = COLUMN_PATH;
    column->paths =
        (path_tree){.nodes = tree.nodes,
                    .parent = tree.parent,
                    .label = as_ids(list_get(list, "label"), tree.nodes, limit),
                    .separator = *as_spans(list_get(list, "separator")),
                    .leaf_first = list_flag(list, "leaf.first"),
                    .entries = (path_entry *)R_alloc((size_t)tree.nodes,
                                                     sizeof(path_entry))};
    measure_paths(column);
    limit = tree.nodes;
  }
  column->ids = as_ids(ids, checked_length(ids), limit);
  return checked_length(ids);
}

static int32_t read_column(SEXP values, text_column *column) {
  const int32_t count = checked_length(values);
  switch (TYPEOF(values)) {
  case VECSXP:
    return read_labelled(values, column);
  case STRSXP:
    *column = (text_column){.kind = COLUMN_TEXT, .labels = as_spans(values)};
    return count;
  case INTSXP:
    *column = (text_column){.kind = COLUMN_INTEGER, .ids = INTEGER_RO(values)};
    return count;
  default:
    column->kind = COLUMN_DOUBLE;
    column->numbers = checked_doubles(values, count);
    return count;
  }
}

typedef struct {
  const char *path;
  text_column *columns;
  size_t column_count;
  size_t rows;
  FILE *file;
  byte_vector buffer;
} rows_job;

static void free_rows_job(void *data) {
  rows_job *job = data;
  if (job->file != NULL) {
    (void)fclose(job->file);
  }
  for (size_t i = 0; i < job->column_count; i++) {
    free(job->columns[i].paths.cache.at);
  }
  free(job->buffer.at);
}

static SEXP run_rows_job(void *data) {
  rows_job *job = data;
  byte_vector *buffer = &job->buffer;
  job->file = fopen(job->path, "ab");
  bool ok = job->file != NULL;
  for (size_t row = 0; ok && row < job->rows; row++) {
    if (!print_row(job->columns, job->column_count, row, buffer)) {
      check_status(STATUS_NO_MEMORY);
    }
    if (buffer->size >= (row + 1 < job->rows ? WRITE_BYTES : 1)) {
      R_CheckUserInterrupt();
      ok = fwrite(buffer->at, 1, buffer->size, job->file) == buffer->size;
      buffer->size = 0;
    }
  }
  if (ok) {
    ok = fclose(job->file) == 0;
    job->file = NULL;
  }
  return ok ? R_NilValue : Rf_mkString(strerror(errno));
}

// Returns NULL, or the system's reason for failing.
static SEXP ffi_append_rows(SEXP path, SEXP columns) {
  const int32_t count = checked_length(columns);
  rows_job job = {.path = as_path(path), .rows = 1};
  job.columns = (text_column *)S_alloc(count, sizeof *job.columns);
  job.column_count = (size_t)count;
  for (int32_t i = 0; i < count; i++) {
    const size_t rows =
        (size_t)read_column(VECTOR_ELT(columns, i), &job.columns[i]);
    job.columns[i].is_constant = rows == 1;
    if (rows != 1) {
      require_shape(job.rows == 1 || job.rows == rows);
      job.rows = rows;
    }
  }
  return R_ExecWithCleanup(run_rows_job, &job, free_rows_job, &job);
}

// R cannot tell a device or a pipe from a file.
static SEXP ffi_is_special_file(SEXP path) {
  struct stat facts;
  return Rf_ScalarLogical(stat(as_path(path), &facts) == 0 &&
                          !S_ISREG(facts.st_mode));
}

typedef struct {
  pprof_profile source;
  byte_vector bytes;
} pprof_job;

static void free_pprof_job(void *job) {
  free(((pprof_job *)job)->bytes.at);
}

static SEXP run_pprof_job(void *data) {
  pprof_job *job = data;
  check_status(encode_pprof(&job->source, &job->bytes));
  SEXP bytes = Rf_allocVector(RAWSXP, (R_xlen_t)job->bytes.size);
  memcpy(RAW(bytes), job->bytes.at, job->bytes.size);
  return bytes;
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
  pprof_job job = {0};
  pprof_profile *source = &job.source;
  source->strings = as_spans(list_get(tables, "strings"));
  source->string_count = checked_length(list_get(tables, "strings"));
  source->comment = Rf_asInteger(list_get(tables, "comment"));
  source->type_count = read_pairs(list_get(tables, "types"), &source->type_name,
                                  &source->type_unit);
  source->function_count =
      read_pairs(list_get(tables, "functions"), &source->function_name,
                 &source->function_file);
  source->location_count =
      read_pairs(list_get(tables, "locations"), &source->location_function,
                 &source->location_line);
  source->tree = as_parents(list_get(tables, "parent"));
  source->node_location =
      checked_integers(list_get(tables, "location"), source->tree.nodes);
  const double **values =
      (const double **)R_alloc((size_t)source->type_count, sizeof *values);
  for (int32_t i = 0; i < source->type_count; i++) {
    values[i] = checked_doubles(VECTOR_ELT(list_get(tables, "values"), i),
                                source->tree.nodes);
  }
  source->values = values;
  return R_ExecWithCleanup(run_pprof_job, &job, free_pprof_job, &job);
}

typedef struct {
  span_source source;
  span_vector spans;
} spans_job;

static void free_spans_job(void *job) {
  free(((spans_job *)job)->spans.at);
}

static SEXP run_spans_job(void *data) {
  spans_job *job = data;
  check_status(merge_samples(&job->source, &job->spans));
  const size_t count = job->spans.size;
  SEXP result = PROTECT(new_list(
      (const char *[]){"row", "depth", "lane", "start", "length", ""}));
  int32_t *row = add_integers(result, 0, count);
  int32_t *depth = add_integers(result, 1, count);
  int32_t *lane = add_integers(result, 2, count);
  double *start = add_zeros(result, 3, count);
  double *length = add_zeros(result, 4, count);
  for (size_t i = 0; i < count; i++) {
    const time_span item = job->spans.at[i];
    row[i] = id_or_na(item.row);
    depth[i] = item.depth;
    lane[i] = item.lane;
    start[i] = item.start;
    length[i] = item.length;
  }
  UNPROTECT(1);
  return result;
}

static SEXP ffi_merge_samples(SEXP parents, SEXP samples, SEXP bin) {
  const parent_list tree = as_parents(parents);
  const int32_t count = checked_length(list_get(samples, "row"));
  spans_job job = {
      .source = {.rows = tree.nodes,
                 .parent = tree.parent,
                 .samples = count,
                 .row = as_ids(list_get(samples, "row"), count, tree.nodes),
                 .lane = checked_integers(list_get(samples, "lane"), count),
                 .end = checked_doubles(list_get(samples, "end"), count),
                 .length = checked_doubles(list_get(samples, "length"), count),
                 .bin = Rf_asReal(bin)}};
  return R_ExecWithCleanup(run_spans_job, &job, free_spans_job, &job);
}

// The measures per run of the samples that end in each raw stack, from stack 0.
static SEXP ffi_stack_measures(SEXP x) {
  const profile source = as_profile(x);
  const int32_t count = source.stack_count + 1;
  int32_t *itself = (int32_t *)R_alloc((size_t)count, sizeof *itself);
  for (int32_t stack = 0; stack < count; stack++) {
    itself[stack] = stack;
  }
  SEXP result = PROTECT(Rf_allocVector(VECSXP, 1));
  measure_table sums = add_measures(result, 0, &source, count);
  add_samples(&source, as_view(x).real_time, per_run_scale(x), itself, &sums);
  UNPROTECT(1);
  return VECTOR_ELT(result, 0);
}

static SEXP ffi_sum_paths(SEXP parents, SEXP values, SEXP is_above) {
  const parent_list tree = as_parents(parents);
  const double *value = checked_doubles(values, tree.nodes);
  const bool above = Rf_asLogical(is_above) == 1;
  SEXP result = Rf_allocVector(REALSXP, tree.nodes);
  (above ? sum_above : sum_below)(tree, value, REAL(result));
  return result;
}

static SEXP ffi_find_nearest(SEXP parents, SEXP flags) {
  const parent_list tree = as_parents(parents);
  const int32_t *flag = checked_integers(flags, tree.nodes);
  SEXP result = Rf_allocVector(INTSXP, tree.nodes);
  find_nearest(tree, flag, INTEGER(result));
  return result;
}

// No key may exceed the number of nodes.
static SEXP ffi_flag_outermost(SEXP parents, SEXP keys) {
  const parent_list tree = as_parents(parents);
  const int32_t *key = as_ids(keys, tree.nodes, tree.nodes);
  int32_t *last = (int32_t *)S_alloc(tree.nodes + 1, sizeof *last);
  SEXP result = Rf_allocVector(LGLSXP, tree.nodes);
  flag_outermost(tree, key, last, LOGICAL(result));
  return result;
}

const R_CallMethodDef export_routines[] = {ROUTINE(append_rows, 2),
                                           ROUTINE(is_special_file, 1),
                                           ROUTINE(encode_pprof, 1),
                                           ROUTINE(merge_samples, 3),
                                           ROUTINE(stack_measures, 1),
                                           ROUTINE(sum_paths, 3),
                                           ROUTINE(find_nearest, 2),
                                           ROUTINE(flag_outermost, 2),
                                           END_OF_ROUTINES};
