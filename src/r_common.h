// Helpers for the r_ layer, the only one that touches R objects or may jump.
#ifndef PROFTREE_R_COMMON_H
#define PROFTREE_R_COMMON_H

#include <R_ext/Rdynload.h>
#include <Rinternals.h>

#include "core_intern.h"
#include "core_paths.h"

// A row of a file's table of entry points; R calls ffi_tree() as `C_tree`.
#define ROUTINE(name, arguments)                                               \
  { #name, (DL_FUNC)(void (*)(void))ffi_##name, arguments }
#define END_OF_ROUTINES                                                        \
  { NULL, NULL, 0 }

// Has R raise the classed error for a status.
__attribute__((noreturn)) void stop_status(status result);

static inline void check_status(status result) {
  if (result != STATUS_OK) {
    stop_status(result);
  }
}

// Raises the error for a damaged profile unless the condition holds.
static inline void require_shape(bool holds) {
  check_status(holds ? STATUS_OK : STATUS_MALFORMED);
}

// The named element, or NULL if there is none or `list` is no list.
SEXP list_get(SEXP list, const char *name);
bool list_flag(SEXP list, const char *name);

bool has_string(SEXP strings, const char *string);

// A list with these names; the last name is "".
static inline SEXP new_list(const char **names) {
  return Rf_mkNamed(VECSXP, names);
}

SEXP new_zeros(R_xlen_t size);

// Each puts a new vector in `list`, which protects it, and returns its data.
int32_t *add_integers(SEXP list, R_xlen_t position, size_t size);
double *add_doubles(SEXP list, R_xlen_t position, size_t size);
double *add_zeros(SEXP list, R_xlen_t position, size_t size);

// The data of a vector, after checking its type and length.
const int32_t *checked_integers(SEXP vector, R_xlen_t size);
const double *checked_doubles(SEXP vector, R_xlen_t size);
const int32_t *checked_flags(SEXP vector, R_xlen_t size); // NA is below 0
int32_t checked_length(SEXP vector);

// These check the values too: ids are none or at most `limit`, and a parent is
// none or an earlier node.
const int32_t *checked_ids(SEXP vector, int32_t size, int32_t limit);
parent_list checked_parents(SEXP vector);

// The strings in UTF-8, which last until the entry point returns.
const span *as_spans(SEXP strings);

// 0 if all are none.
int32_t greatest_id(const int32_t *ids, int32_t count);

SEXP ids_to_r(const int32_t *ids, size_t count);

// A raw vector of what the core made, or the error for its `result`. Either way
// the bytes are freed.
SEXP take_bytes(byte_vector *bytes, status result);

// Uninitialised memory that R frees when the entry point returns.
int32_t *scratch_ids(size_t count);

// These raise an error for the id 0, which says that memory ran out.
int32_t checked_id(int32_t id);
int32_t checked_pair(pair_table *table, int32_t first, int32_t second);

static inline int32_t id_or_na(int32_t id) {
  // R's NA_INTEGER is a variable, which a loop would read again each time.
  return id > 0 ? id : INT32_MIN;
}

#endif
