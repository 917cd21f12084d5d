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

// Whether R would change a part of this variable in place. Only C can ask
// without adding a reference.
static SEXP ffi_is_unshared(SEXP env, SEXP name) {
  SEXP value = ffi_settled_value(env, name);
  return Rf_ScalarLogical(value != R_NilValue && !MAYBE_SHARED(value));
}

static SEXP ffi_copy_variable(SEXP from, SEXP name, SEXP to) {
  SEXP copy = PROTECT(Rf_duplicate(ffi_settled_value(from, name)));
  Rf_defineVar(as_symbol(name), copy, to);
  UNPROTECT(1);
  return R_NilValue;
}

const R_CallMethodDef variables_routines[] = {
    ROUTINE(settled_value, 2), ROUTINE(is_lazy, 2), ROUTINE(is_unshared, 2),
    ROUTINE(copy_variable, 3), END_OF_ROUTINES};
