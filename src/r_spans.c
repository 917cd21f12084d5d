#include "r_spans.h"

span_source as_span_source(SEXP parents, SEXP samples, int32_t lanes) {
  const parent_list tree = checked_parents(parents);
  const int32_t count = checked_length(list_get(samples, "row"));
  return (span_source){
      .tree = tree,
      .samples = count,
      .row = checked_ids(list_get(samples, "row"), count, tree.nodes),
      .lane = checked_ids(list_get(samples, "lane"), count, lanes),
      .end = checked_doubles(list_get(samples, "end"), count),
      .length = checked_doubles(list_get(samples, "length"), count)};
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
  double *start = add_doubles(result, 3, count);
  double *length = add_doubles(result, 4, count);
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
  spans_job job = {.source = as_span_source(parents, samples, INT32_MAX)};
  job.source.bin = Rf_asReal(bin);
  return R_ExecWithCleanup(run_spans_job, &job, free_spans_job, &job);
}

// The last position of each stretch in which neither column changes.
static SEXP ffi_run_ends(SEXP firsts, SEXP seconds) {
  const int32_t count = checked_length(firsts);
  const int32_t *first = checked_integers(firsts, count);
  const int32_t *second = checked_integers(seconds, count);
  int32_t *ends = scratch_ids((size_t)count);
  size_t found = 0;
  for (int32_t i = 1; i <= count; i++) {
    ends[found] = i;
    found += i == count ||
             ((first[i] != first[i - 1]) | (second[i] != second[i - 1]));
  }
  return ids_to_r(ends, found);
}

const R_CallMethodDef spans_routines[] = {
    ROUTINE(merge_samples, 3), ROUTINE(run_ends, 2), END_OF_ROUTINES};
