// Entry points that write the text exports.
#include <R_ext/Memory.h>
#include <R_ext/Utils.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "core_rows.h"
#include "core_trace.h"
#include "r_spans.h"

enum { WRITE_BYTES = 256 << 10 };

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
    const parent_list tree = checked_parents(list_get(list, "parent"));
    column->kind = COLUMN_PATH;
    column->paths = (path_tree){
        .tree = tree,
        .label = checked_ids(list_get(list, "label"), tree.nodes, limit),
        .separator = *CHAR(Rf_asChar(list_get(list, "separator"))),
        .leaf_first = list_flag(list, "leaf.first")};
    limit = tree.nodes;
  }
  column->ids = checked_ids(ids, checked_length(ids), limit);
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

// Appends rows to a file: of `columns` if there are any, otherwise of `events`.
typedef struct {
  const char *path;
  size_t rows;
  text_column *columns;
  size_t column_count;
  trace events;
  span_source samples; // that the events are made from
  FILE *file;
  byte_vector buffer;
} write_job;

static void free_write_job(void *data) {
  write_job *job = data;
  if (job->file != NULL) {
    (void)fclose(job->file);
  }
  for (size_t i = 0; i < job->column_count; i++) {
    text_column_free(&job->columns[i]);
  }
  free(job->events.spans.at);
  free(job->events.ends_early);
  free(job->buffer.at);
}

// Returns NULL, or the system's reason for failing.
static SEXP write_rows(void *data) {
  write_job *job = data;
  byte_vector *buffer = &job->buffer;
  job->file = fopen(job->path, "ab");
  bool ok = job->file != NULL;
  for (size_t row = 0; ok && row < job->rows; row++) {
    if (!(job->column_count > 0
              ? print_row(job->columns, job->column_count, row, buffer)
              : print_event(&job->events, row, buffer))) {
      stop_status(STATUS_NO_MEMORY);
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

static SEXP ffi_append_rows(SEXP path, SEXP columns) {
  const int32_t count = checked_length(columns);
  write_job job = {.path = as_path(path), .rows = count > 0};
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
  return R_ExecWithCleanup(write_rows, &job, free_write_job, &job);
}

static SEXP write_events(void *data) {
  write_job *job = data;
  check_status(merge_samples(&job->samples, &job->events.spans));
  check_status(find_early_ends(&job->events));
  job->rows = job->events.spans.size;
  return write_rows(job);
}

// `tree` is from export_tree(). core_trace.h describes the rest.
static SEXP ffi_append_events(SEXP path, SEXP tree, SEXP samples, SEXP places) {
  write_job job = {.path = as_path(path),
                   .samples = as_span_source(list_get(tree, "parent"), samples,
                                             checked_length(places))};
  // In whole microseconds, callees end exactly within their callers.
  job.samples.ticks = 1e6;
  const int32_t labels = checked_length(list_get(tree, "labels"));
  job.events =
      (trace){.label = checked_ids(list_get(tree, "label"),
                                   job.samples.tree.nodes, labels),
              .names = as_spans(list_get(tree, "labels")),
              .is_native = checked_flags(list_get(tree, "is.native"), labels),
              .places = as_spans(places)};
  return R_ExecWithCleanup(write_events, &job, free_write_job, &job);
}

// The positions of the texts that have any of the bytes in `characters`.
static SEXP ffi_rows_having(SEXP texts, SEXP characters) {
  require_shape(TYPEOF(texts) == STRSXP);
  bool is_wanted[UINT8_MAX + 1] = {true}; // the terminator stops the search too
  for (const char *at = CHAR(Rf_asChar(characters)); *at != '\0'; at++) {
    is_wanted[(uint8_t)*at] = true;
  }
  const int32_t count = checked_length(texts);
  const SEXP *text = STRING_PTR_RO(texts);
  int32_t *rows = scratch_ids((size_t)count);
  size_t found = 0;
  for (int32_t i = 0; i < count; i++) {
    const char *at = CHAR(text[i]);
    while (!is_wanted[(uint8_t)*at]) {
      at++;
    }
    if (*at != '\0') {
      rows[found++] = i + 1;
    }
  }
  return ids_to_r(rows, found);
}

// R cannot tell a device or a pipe from a file.
static SEXP ffi_is_special_file(SEXP path) {
  struct stat facts;
  return Rf_ScalarLogical(stat(as_path(path), &facts) == 0 &&
                          !S_ISREG(facts.st_mode));
}

const R_CallMethodDef export_routines[] = {
    ROUTINE(append_rows, 2), ROUTINE(append_events, 4), ROUTINE(rows_having, 2),
    ROUTINE(is_special_file, 1), END_OF_ROUTINES};
