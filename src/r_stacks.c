// Entry points for reshaping: small passes over tables of ids.
#include <R_ext/Memory.h>

#include "r_profile.h"

typedef struct {
  SEXP first;
  SEXP second;
  SEXP used;
  pair_table table;
} intern_job;

static void free_intern_job(void *job) {
  pair_table_free(&((intern_job *)job)->table);
}

static SEXP run_pair_ids(void *data) {
  intern_job *job = data;
  const int32_t count = checked_length(job->first);
  const int32_t *first = checked_integers(job->first, count);
  const int32_t *second = checked_integers(job->second, count);
  SEXP ids = PROTECT(Rf_allocVector(INTSXP, count));
  int32_t *id = INTEGER(ids);
  for (int32_t i = 0; i < count; i++) {
    id[i] = checked_pair(&job->table, first[i], second[i]);
  }
  UNPROTECT(1);
  return ids;
}

// Numbers the distinct pairs in order of first appearance.
static SEXP ffi_pair_ids(SEXP first, SEXP second) {
  intern_job job = {.first = first, .second = second};
  return R_ExecWithCleanup(run_pair_ids, &job, free_intern_job, &job);
}

// Parents that precede their children; 0 or NA is none.
static const int32_t *checked_parents(SEXP parents, int32_t count) {
  const int32_t *parent = checked_integers(parents, count);
  for (int32_t i = 0; i < count; i++) {
    check_status(parent[i] <= i ? STATUS_OK : STATUS_MALFORMED);
  }
  return parent;
}

static SEXP run_rebuild_stacks(void *data) {
  intern_job *job = data;
  const int32_t count = checked_length(job->first);
  const int32_t *parent = checked_parents(job->first, count);
  const int32_t *frame = checked_integers(job->second, count);
  const int32_t samples = checked_length(job->used);
  const int32_t *used = checked_integers(job->used, samples);
  // First whether each stack is needed, then its new id.
  int32_t *renamed = (int32_t *)S_alloc(count + 1, sizeof *renamed);
  for (int32_t i = 0; i < samples; i++) {
    check_status(used[i] >= 0 && used[i] <= count ? STATUS_OK
                                                  : STATUS_MALFORMED);
    renamed[used[i]] = 1;
  }
  for (int32_t stack = count; stack > 0; stack--) {
    if (parent[stack - 1] > 0) {
      renamed[parent[stack - 1]] |= renamed[stack];
    }
  }
  renamed[0] = 0;
  for (int32_t i = 0; i < count; i++) {
    if (renamed[i + 1] != 0) {
      const int32_t above = parent[i] > 0 ? renamed[parent[i]] : 0;
      renamed[i + 1] =
          frame[i] > 0 ? checked_id(child_intern(&job->table, above, frame[i]))
                       : above;
    }
  }
  SEXP result = PROTECT(new_list((const char *[]){"stacks", "used", ""}));
  SET_VECTOR_ELT(result, 0, stacks_to_list(&job->table));
  int32_t *now_used = add_integers(result, 1, (size_t)samples);
  for (int32_t i = 0; i < samples; i++) {
    now_used[i] = renamed[used[i]];
  }
  UNPROTECT(1);
  return result;
}

// Merges equal stacks, skips frames that are NA, and keeps only what the `used`
// stacks need.
static SEXP ffi_rebuild_stacks(SEXP parents, SEXP frames, SEXP used) {
  intern_job job = {.first = parents, .second = frames, .used = used};
  return R_ExecWithCleanup(run_rebuild_stacks, &job, free_intern_job, &job);
}

// Whether each node is flagged or lies under one that is.
static SEXP ffi_is_under(SEXP parents, SEXP flagged) {
  const int32_t count = checked_length(parents);
  const int32_t *parent = checked_parents(parents, count);
  check_status(checked_length(flagged) == count ? STATUS_OK : STATUS_MALFORMED);
  const int *flag = LOGICAL_RO(flagged);
  SEXP result = PROTECT(Rf_allocVector(LGLSXP, count));
  int *under = LOGICAL(result);
  for (int32_t i = 0; i < count; i++) {
    under[i] = flag[i] == 1 || (parent[i] > 0 && under[parent[i] - 1]);
  }
  UNPROTECT(1);
  return result;
}

const R_CallMethodDef stacks_routines[] = {
    ROUTINE(pair_ids, 2), ROUTINE(rebuild_stacks, 3), ROUTINE(is_under, 2),
    END_OF_ROUTINES};
