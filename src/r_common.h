// Helpers for the r_ layer, the only one that touches R objects or may jump.
#ifndef PROFTREE_R_COMMON_H
#define PROFTREE_R_COMMON_H

#include <R_ext/Rdynload.h>
#include <Rinternals.h>

#include "core_intern.h"

// A row of a file's table of entry points; R calls ffi_tree() as `C_tree`.
#define ROUTINE(name, arguments)                                               \
  { #name, (DL_FUNC)(void (*)(void))ffi_##name, arguments }
#define END_OF_ROUTINES                                                        \
  { NULL, NULL, 0 }

// Has R raise the classed error for any status but STATUS_OK.
void check_status(status result);

// The named element, or NULL if there is none or `list` is no list.
SEXP list_get(SEXP list, const char *name);
bool list_flag(SEXP list, const char *name);

// A list with these names; the last name is "".
static inline SEXP new_list(const char **names) {
  return Rf_mkNamed(VECSXP, names);
}

// Each puts a new vector in `list`, which protects it, and returns its data.
int32_t *add_integers(SEXP list, R_xlen_t position, size_t size);
double *add_doubles(SEXP list, R_xlen_t position, size_t size);
double *add_zeros(SEXP list, R_xlen_t position, size_t size);

// The data of a vector, after checking its type and length.
const int32_t *checked_integers(SEXP vector, R_xlen_t size);
const double *checked_doubles(SEXP vector, R_xlen_t size);
int32_t checked_length(SEXP vector);

// Uninitialised memory that R frees when the entry point returns.
int32_t *scratch_ids(size_t count);

// These raise an error for the id 0, which says that memory ran out.
int32_t checked_id(int32_t id);
int32_t checked_pair(pair_table *table, int32_t first, int32_t second);

static inline int32_t id_or_na(int32_t id) {
  return id > 0 ? id : NA_INTEGER;
}

#endif
