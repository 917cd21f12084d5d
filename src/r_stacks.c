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

// How many values a column can have, counting NA; 0 if any is negative.
static size_t count_choices(const int32_t *ids, int32_t count) {
  int32_t greatest = 0;
  for (int32_t i = 0; i < count; i++) {
    if (ids[i] < 0 && ids[i] != INT32_MIN) {
      return 0;
    }
    greatest = ids[i] > greatest ? ids[i] : greatest;
  }
  return (size_t)greatest + 2;
}

static size_t choice_of(int32_t id) {
  return id < 0 ? 0 : (size_t)id + 1;
}

static SEXP run_pair_ids(void *data) {
  intern_job *job = data;
  const int32_t count = checked_length(job->first);
  const int32_t *first = checked_integers(job->first, count);
  const int32_t *second = job->second == R_NilValue ? NULL
                          : TYPEOF(job->second) == LGLSXP
                              ? checked_flags(job->second, count)
                              : checked_integers(job->second, count);
  SEXP ids = PROTECT(Rf_allocVector(INTSXP, count));
  int32_t *id = INTEGER(ids);
  const uint64_t width = count_choices(first, count);
  const uint64_t cells = width * (second ? count_choices(second, count) : 1);
  if (cells == 0 || cells > 4 * (uint64_t)count || cells > INT32_MAX) {
    for (int32_t i = 0; i < count; i++) {
      id[i] = checked_pair(&job->table, first[i], second ? second[i] : 0);
    }
  } else {
    // A cell for every possible pair is several times as fast as hashing.
    int32_t *known = (int32_t *)S_alloc((long)cells, sizeof *known);
    for (int32_t i = 0, last = 0; i < count; i++) {
      const size_t row = second ? choice_of(second[i]) : 0;
      int32_t *cell = &known[row * width + choice_of(first[i])];
      id[i] = *cell = *cell != 0 ? *cell : ++last;
    }
  }
  UNPROTECT(1);
  return ids;
}

// Numbers the distinct pairs in order of first appearance. `second` may be
// NULL.
static SEXP ffi_pair_ids(SEXP first, SEXP second) {
  intern_job job = {.first = first, .second = second};
  return R_ExecWithCleanup(run_pair_ids, &job, free_intern_job, &job);
}

// Where each of the ids from ffi_pair_ids() first appears.
static SEXP ffi_first_appearances(SEXP ids) {
  const int32_t count = checked_length(ids);
  const int32_t *id = checked_integers(ids, count);
  int32_t *rows = scratch_ids((size_t)greatest_id(id, count));
  int32_t last = 0;
  for (int32_t i = 0; i < count; i++) {
    if (id[i] > last) {
      require_shape(id[i] == last + 1);
      rows[last++] = i + 1;
    }
  }
  return ids_to_r(rows, (size_t)last);
}

// Lays a list of id columns end to end, adding its offset to each piece's ids.
static SEXP ffi_join_ids(SEXP pieces, SEXP offsets) {
  const int32_t count = checked_length(pieces);
  const int32_t *offset = checked_ids(offsets, count, INT32_MAX);
  R_xlen_t size = 0;
  for (int32_t piece = 0; piece < count; piece++) {
    size += checked_length(VECTOR_ELT(pieces, piece));
  }
  SEXP result = PROTECT(Rf_allocVector(INTSXP, size));
  int32_t *joined = INTEGER(result);
  for (int32_t piece = 0; piece < count; piece++) {
    const int32_t shift = offset[piece];
    require_shape(shift >= 0);
    const int32_t rows = checked_length(VECTOR_ELT(pieces, piece));
    const int32_t *id =
        checked_ids(VECTOR_ELT(pieces, piece), rows, INT32_MAX - shift);
    for (int32_t i = 0; i < rows; i++) {
      *joined++ = id[i] + (id[i] > 0 ? shift : 0);
    }
  }
  UNPROTECT(1);
  return result;
}

static SEXP run_rebuild_stacks(void *data) {
  intern_job *job = data;
  const parent_list tree = checked_parents(job->first);
  const int32_t count = tree.nodes;
  const int32_t *parent = tree.parent;
  const int32_t *frame = checked_integers(job->second, count);
  const int32_t samples = checked_length(job->used);
  const int32_t *used = checked_integers(job->used, samples);
  // First whether each stack is needed, then its new id.
  int32_t *renamed = (int32_t *)S_alloc(count + 1, sizeof *renamed);
  for (int32_t i = 0; i < samples; i++) {
    require_shape(used[i] >= 0 && used[i] <= count);
    renamed[used[i]] = 1;
  }
  for (int32_t stack = count; stack > 0; stack--) {
    if (parent[stack - 1] > 0) {
      renamed[parent[stack - 1]] |= renamed[stack];
    }
  }
  renamed[0] = 0;
  check_status(VECTOR_RESERVE(job->table.items, (size_t)count)
                   ? STATUS_OK
                   : STATUS_NO_MEMORY);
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

const R_CallMethodDef stacks_routines[] = {
    ROUTINE(pair_ids, 2), ROUTINE(first_appearances, 1), ROUTINE(join_ids, 2),
    ROUTINE(rebuild_stacks, 3), END_OF_ROUTINES};
