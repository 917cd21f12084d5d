#include "r_common.h"

#include <R_ext/Memory.h>
#include <string.h>

#include "core_store.h"

static const char *status_name(status result) {
  switch (result) {
  case STATUS_NO_MEMORY:
    return "no_memory";
  case STATUS_NOT_A_LOG:
    return "not_a_log";
  case STATUS_EMPTY:
    return "empty";
  case STATUS_UTF16:
    return "utf16";
  case STATUS_CR_ENDINGS:
    return "cr_endings";
  case STATUS_LINE_TOO_LONG:
    return "line_too_long";
  case STATUS_TOO_DEEP:
    return "too_deep";
  case STATUS_TOO_MANY_NAMES:
    return "too_many_names";
  default:
    return "malformed";
  }
}

void stop_status(status result) {
  SEXP package = PROTECT(Rf_mkString("proftree"));
  SEXP scope = PROTECT(R_FindNamespace(package));
  SEXP name = PROTECT(Rf_mkString(status_name(result)));
  SEXP limit =
      PROTECT(Rf_ScalarInteger(result == STATUS_TOO_DEEP ? MAX_STACK_DEPTH
                               : result == STATUS_LINE_TOO_LONG ? MAX_LINE_BYTES
                                                                : MAX_NAMES));
  SEXP call = PROTECT(Rf_lang3(Rf_install("stop_status"), name, limit));
  Rf_eval(call, scope);
  Rf_error("stop_status() returned");
}

// The string's position, or -1.
static R_xlen_t find_string(SEXP strings, const char *string) {
  for (R_xlen_t i = 0; i < Rf_xlength(strings); i++) {
    if (strcmp(CHAR(STRING_ELT(strings, i)), string) == 0) {
      return i;
    }
  }
  return -1;
}

bool has_string(SEXP strings, const char *string) {
  return find_string(strings, string) >= 0;
}

SEXP list_get(SEXP list, const char *name) {
  if (TYPEOF(list) != VECSXP) {
    return R_NilValue;
  }
  const R_xlen_t i = find_string(Rf_getAttrib(list, R_NamesSymbol), name);
  return i < 0 ? R_NilValue : VECTOR_ELT(list, i);
}

bool list_flag(SEXP list, const char *name) {
  SEXP flag = list_get(list, name);
  const bool is_flag = TYPEOF(flag) == LGLSXP && XLENGTH(flag) == 1 &&
                       LOGICAL_ELT(flag, 0) != NA_LOGICAL;
  require_shape(is_flag);
  return LOGICAL_ELT(flag, 0) != 0;
}

int32_t *add_integers(SEXP list, R_xlen_t position, size_t size) {
  SEXP vector = Rf_allocVector(INTSXP, (R_xlen_t)size);
  SET_VECTOR_ELT(list, position, vector);
  return INTEGER(vector);
}

double *add_doubles(SEXP list, R_xlen_t position, size_t size) {
  SEXP vector = Rf_allocVector(REALSXP, (R_xlen_t)size);
  SET_VECTOR_ELT(list, position, vector);
  return REAL(vector);
}

SEXP new_zeros(R_xlen_t size) {
  require_shape(size >= 0);
  SEXP zeros = Rf_allocVector(REALSXP, size);
  if (size > 0) {
    memset(REAL(zeros), 0, (size_t)size * sizeof(double));
  }
  return zeros;
}

double *add_zeros(SEXP list, R_xlen_t position, size_t size) {
  return REAL(SET_VECTOR_ELT(list, position, new_zeros((R_xlen_t)size)));
}

static void check_vector(SEXP vector, int type, R_xlen_t size) {
  require_shape((int)TYPEOF(vector) == type && XLENGTH(vector) == size);
}

const int32_t *checked_integers(SEXP vector, R_xlen_t size) {
  check_vector(vector, INTSXP, size);
  return INTEGER_RO(vector);
}

const double *checked_doubles(SEXP vector, R_xlen_t size) {
  check_vector(vector, REALSXP, size);
  return REAL_RO(vector);
}

const int32_t *checked_flags(SEXP vector, R_xlen_t size) {
  check_vector(vector, LGLSXP, size);
  return LOGICAL_RO(vector);
}

int32_t checked_length(SEXP vector) {
  // The margin lets the core count a few added rows without overflow.
  require_shape(Rf_isVector(vector) && XLENGTH(vector) < INT32_MAX - 8);
  return (int32_t)XLENGTH(vector);
}

const int32_t *checked_ids(SEXP vector, int32_t size, int32_t limit) {
  const int32_t *ids = checked_integers(vector, size);
  for (int32_t i = 0; i < size; i++) {
    require_shape(ids[i] <= limit);
  }
  return ids;
}

parent_list checked_parents(SEXP vector) {
  const int32_t count = checked_length(vector);
  const parent_list tree = {count, checked_integers(vector, count)};
  for (int32_t i = 0; i < count; i++) {
    require_shape(tree.parent[i] <= i);
  }
  return tree;
}

const span *as_spans(SEXP strings) {
  require_shape(TYPEOF(strings) == STRSXP);
  const int32_t count = checked_length(strings);
  span *texts = (span *)R_alloc((size_t)count + 1, sizeof *texts);
  for (int32_t i = 0; i < count; i++) {
    const char *text = Rf_translateCharUTF8(STRING_ELT(strings, i));
    texts[i] = (span){text, strlen(text)};
  }
  return texts;
}

int32_t greatest_id(const int32_t *ids, int32_t count) {
  int32_t greatest = 0;
  for (int32_t i = 0; i < count; i++) {
    greatest = ids[i] > greatest ? ids[i] : greatest;
  }
  return greatest;
}

SEXP ids_to_r(const int32_t *ids, size_t count) {
  SEXP result = Rf_allocVector(INTSXP, (R_xlen_t)count);
  if (count > 0) {
    memcpy(INTEGER(result), ids, count * sizeof *ids);
  }
  return result;
}

static void free_bytes(void *bytes) {
  free(((byte_vector *)bytes)->at);
}

static SEXP copy_bytes(void *data) {
  const byte_vector *bytes = data;
  SEXP result = Rf_allocVector(RAWSXP, (R_xlen_t)bytes->size);
  if (bytes->size > 0) {
    memcpy(RAW(result), bytes->at, bytes->size);
  }
  return result;
}

SEXP take_bytes(byte_vector *bytes, status result) {
  if (result != STATUS_OK) {
    free_bytes(bytes);
    stop_status(result);
  }
  return R_ExecWithCleanup(copy_bytes, bytes, free_bytes, bytes);
}

int32_t *scratch_ids(size_t count) {
  return (int32_t *)R_alloc(count, sizeof(int32_t));
}

int32_t checked_id(int32_t id) {
  if (id == 0) {
    stop_status(STATUS_NO_MEMORY);
  }
  return id;
}

int32_t checked_pair(pair_table *table, int32_t first, int32_t second) {
  return checked_id(pair_intern(table, first, second));
}
