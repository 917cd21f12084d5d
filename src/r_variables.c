#include "r_variables.h"

#include <Rversion.h>

// Null, not R's NULL, if getting the value would run code or fail.
static SEXP value_if_settled(SEXP env, SEXP symbol) {
#if R_VERSION >= R_Version(4, 6, 0)
  const R_BindingType_t type = R_GetBindingType(symbol, env);
  return type == R_BindingTypeValue || type == R_BindingTypeForced
             ? R_getVar(symbol, env, FALSE)
             : NULL;
#else
  if (R_BindingIsActive(symbol, env)) {
    return NULL;
  }
  SEXP value = Rf_findVarInFrame(env, symbol);
  value = TYPEOF(value) == PROMSXP ? PRVALUE(value) : value;
  return value == R_UnboundValue || value == R_MissingArg ? NULL : value;
#endif
}

SEXP settled_value(SEXP env, SEXP symbol) {
  SEXP value = value_if_settled(env, symbol);
  return value == NULL ? R_NilValue : value;
}

static SEXP as_symbol(SEXP name) {
  return Rf_isString(name) && XLENGTH(name) == 1
             ? Rf_installTrChar(STRING_ELT(name, 0))
             : name;
}

// Here and below, `name` is a symbol or a string.
static bool is_bound(SEXP env, SEXP name) {
  SEXP symbol = as_symbol(name);
  return TYPEOF(env) == ENVSXP && TYPEOF(symbol) == SYMSXP &&
         R_existsVarInFrame(env, symbol);
}

static SEXP ffi_settled_value(SEXP env, SEXP name) {
  return is_bound(env, name) ? settled_value(env, as_symbol(name)) : R_NilValue;
}

static SEXP ffi_is_lazy(SEXP env, SEXP name) {
  return Rf_ScalarLogical(is_bound(env, name) &&
                          value_if_settled(env, as_symbol(name)) == NULL);
}

// Lists are followed no deeper, which bounds the recursion.
enum { DEEPEST_LIST = 8 };

static bool is_plain_list(SEXP value) {
  return TYPEOF(value) == VECSXP && !ALTREP(value);
}

// Whether R would change it in place. A data.table is changed by reference, and
// a copy of one would be broken.
static bool is_unshared(SEXP value, int depth) {
  return depth <= DEEPEST_LIST && !MAYBE_SHARED(value) &&
         (Rf_isVectorAtomic(value) || is_plain_list(value)) &&
         !Rf_inherits(value, "data.table");
}

typedef struct {
  bool only_unshared;
  double limit;
  double bytes;
} size_count;

// NOLINTNEXTLINE(misc-no-recursion): bounded by DEEPEST_LIST
static void count_bytes(size_count *self, SEXP value, int depth) {
  if (self->only_unshared ? !is_unshared(value, depth)
                          : depth > DEEPEST_LIST || !Rf_isVector(value)) {
    return;
  }
  // A sequence such as 1:n has no data.
  if (DATAPTR_OR_NULL(value) == NULL) {
    return;
  }
  const int type = (int)TYPEOF(value);
  const double each = type == RAWSXP                       ? 1
                      : (type == INTSXP || type == LGLSXP) ? 4
                                                           : 8;
  self->bytes += each * (double)XLENGTH(value);
  for (R_xlen_t i = 0;
       is_plain_list(value) && i < XLENGTH(value) && self->bytes <= self->limit;
       i++) {
    count_bytes(self, VECTOR_ELT(value, i), depth + 1);
  }
}

// Only C can look at a value without sharing it.
static SEXP ffi_variable_bytes(SEXP env, SEXP name, SEXP only_unshared,
                               SEXP limit) {
  size_count count = {Rf_asLogical(only_unshared) == 1, Rf_asReal(limit), 0};
  count_bytes(&count, ffi_settled_value(env, name), 0);
  return Rf_ScalarReal(count.bytes);
}

// What is shared stays so, since R would copy that too on a change.
// NOLINTNEXTLINE(misc-no-recursion): bounded by DEEPEST_LIST
static SEXP copy_unshared(SEXP value, int depth) {
  if (!is_unshared(value, depth)) {
    return value;
  }
  if (!is_plain_list(value)) {
    return Rf_duplicate(value);
  }
  SEXP copy = PROTECT(Rf_allocVector(VECSXP, XLENGTH(value)));
  for (R_xlen_t i = 0; i < XLENGTH(value); i++) {
    SET_VECTOR_ELT(copy, i, copy_unshared(VECTOR_ELT(value, i), depth + 1));
  }
  SHALLOW_DUPLICATE_ATTRIB(copy, value);
  UNPROTECT(1);
  return copy;
}

static SEXP ffi_copy_variable(SEXP from, SEXP name, SEXP to) {
  SEXP copy = PROTECT(copy_unshared(ffi_settled_value(from, name), 0));
  Rf_defineVar(as_symbol(name), copy, to);
  UNPROTECT(1);
  return R_NilValue;
}

const R_CallMethodDef variables_routines[] = {
    ROUTINE(settled_value, 2), ROUTINE(is_lazy, 2), ROUTINE(variable_bytes, 4),
    ROUTINE(copy_variable, 3), END_OF_ROUTINES};
