// A breadth-first search, so that what is close to the roots is found before
// the budget runs out. The queue is not an R list: that would count as a second
// reference to the user's objects, and R would copy them when they next change.
// They need no protection, since the roots hold them and no R code runs.
#include "r_search.h"

#include <Rversion.h>

#include "core_intern.h"
#include "r_variables.h"

enum {
  BUDGET = 20000,      // items looked at beyond the roots' own, about 2 ms
  LIST_ITEMS = 500,    // a longer list is data
  ENV_ITEMS = 5000,    // and so is a larger environment
  ROOT_ITEMS = 100000, // the bound for a root
  PLAIN_FUNCTIONS = 3  // this many without source show that a package has none
};

typedef struct {
  SEXP roots;
  pair_table seen; // addresses, in halves
  VECTOR(SEXP) queue;
  VECTOR(SEXP) found;
  R_xlen_t budget;
  SEXP srcref;
  SEXP srcfile;
} search;

#if R_VERSION < R_Version(4, 5, 0)
#define R_ClosureEnv CLOENV
#define R_ParentEnv ENCLOS
#endif

static bool is_new(search *self, SEXP object) {
  const uint64_t address = (uintptr_t)object;
  const int32_t count = pair_count(&self->seen);
  return checked_pair(&self->seen, (int32_t)(address >> 32),
                      (int32_t)(uint32_t)address) > count;
}

static void enqueue(search *self, SEXP object) {
  const int type = (int)TYPEOF(object);
  const bool may_hold_code = type == CLOSXP || type == ENVSXP ||
                             type == VECSXP || type == EXPRSXP ||
                             type == LANGSXP || type == S4SXP;
  if (may_hold_code && is_new(self, object)) {
    check_status(VECTOR_PUSH(self->queue, object) ? STATUS_OK
                                                  : STATUS_NO_MEMORY);
  }
}

// `holder` is a source reference or a block. Returns whether it has source.
static bool note_srcfile(search *self, SEXP holder) {
  SEXP srcfile = Rf_getAttrib(holder, self->srcfile);
  if (TYPEOF(srcfile) != ENVSXP) {
    return false;
  }
  if (is_new(self, srcfile)) {
    check_status(VECTOR_PUSH(self->found, srcfile) ? STATUS_OK
                                                   : STATUS_NO_MEMORY);
  }
  return true;
}

// Where S4, reference classes and S7 keep their methods.
static void visit_slots(search *self, SEXP object) {
  static const char *const slots[] = {".xData", "refMethods", "methods"};
  for (size_t i = 0; i < COUNT_OF(slots); i++) {
    enqueue(self, Rf_getAttrib(object, Rf_install(slots[i])));
  }
}

static void visit_function(search *self, SEXP function) {
  const bool has_source =
      note_srcfile(self, Rf_getAttrib(function, self->srcref));
  SEXP env = R_ClosureEnv(function);
  if (has_source || !R_IsNamespaceEnv(env)) {
    enqueue(self, env);
  }
  if (Rf_isObject(function)) {
    visit_slots(self, function);
    // An S4 method with extra arguments is wrapped in one without source.
    if (!has_source && Rf_inherits(function, "MethodDefinition")) {
      enqueue(self, R_ClosureExpr(function));
    }
  }
}

static void visit_call(search *self, SEXP call) {
  (void)note_srcfile(self, call);
  for (SEXP rest = call; Rf_isPairList(rest) && rest != R_NilValue;
       rest = CDR(rest)) {
    self->budget--;
    if (TYPEOF(CAR(rest)) == INTSXP) {
      (void)note_srcfile(self, CAR(rest));
    }
    enqueue(self, CAR(rest));
  }
}

static void visit_list(search *self, SEXP list) {
  if (ALTREP(list)) {
    return;
  }
  (void)note_srcfile(self, list);
  const R_xlen_t size = XLENGTH(list) < LIST_ITEMS ? XLENGTH(list) : LIST_ITEMS;
  self->budget -= size;
  for (R_xlen_t i = 0; i < size; i++) {
    enqueue(self, VECTOR_ELT(list, i));
  }
}

// A function is noted at once, so that the budget cannot leave it out.
static void visit_bindings(search *self, SEXP env, SEXP names) {
  int plain_left = R_IsNamespaceEnv(env) ? PLAIN_FUNCTIONS : -1;
  const size_t queued = self->queue.size;
  for (R_xlen_t i = 0; i < XLENGTH(names) && plain_left != 0; i++) {
    SEXP value = settled_value(env, Rf_installChar(STRING_ELT(names, i)));
    if (TYPEOF(value) == CLOSXP) {
      if (note_srcfile(self, Rf_getAttrib(value, self->srcref))) {
        plain_left = -1;
      } else if (plain_left > 0 && R_ClosureEnv(value) == env) {
        plain_left--;
      }
    }
    enqueue(self, value);
  }
  if (plain_left >= 0) {
    self->queue.size = queued;
  }
}

static void visit_env(search *self, SEXP env, bool is_root) {
  if (env == R_EmptyEnv || env == R_BaseEnv || env == R_BaseNamespace) {
    return;
  }
  if (!R_IsNamespaceEnv(env)) {
    enqueue(self, R_ParentEnv(env));
  }
  if (R_IsPackageEnv(env) || Rf_inherits(env, "UserDefinedDatabase")) {
    return;
  }
  const R_xlen_t size = Rf_xlength(env);
  const bool is_read = size <= (is_root ? ROOT_ITEMS : ENV_ITEMS);
  // Counting has a cost too, but a far smaller one than reading.
  self->budget -= is_root ? 0 : is_read ? size : size / 16;
  if (is_read) {
    SEXP names = PROTECT(R_lsInternal3(env, TRUE, FALSE));
    visit_bindings(self, env, names);
    UNPROTECT(1);
  }
}

static void visit(search *self, SEXP object, bool is_root) {
  self->budget--;
  switch (TYPEOF(object)) {
  case CLOSXP:
    visit_function(self, object);
    break;
  case ENVSXP:
    visit_env(self, object, is_root);
    break;
  case LANGSXP:
    visit_call(self, object);
    break;
  case S4SXP:
    visit_slots(self, object);
    break;
  default:
    visit_list(self, object);
  }
}

static SEXP run_search(void *data) {
  search *self = data;
  for (R_xlen_t i = 0; i < XLENGTH(self->roots); i++) {
    enqueue(self, VECTOR_ELT(self->roots, i));
  }
  const size_t roots = self->queue.size;
  for (size_t i = 0; i < self->queue.size && (i < roots || self->budget > 0);
       i++) {
    visit(self, self->queue.at[i], i < roots);
  }
  SEXP found = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)self->found.size));
  for (size_t i = 0; i < self->found.size; i++) {
    SET_VECTOR_ELT(found, (R_xlen_t)i, self->found.at[i]);
  }
  UNPROTECT(1);
  return found;
}

static void free_search(void *data) {
  search *self = data;
  pair_table_free(&self->seen);
  free((void *)self->queue.at);
  free((void *)self->found.at);
}

SEXP find_srcfiles(SEXP roots) {
  check_status(TYPEOF(roots) == VECSXP ? STATUS_OK : STATUS_MALFORMED);
  search self = {.roots = roots, .budget = BUDGET};
  self.srcref = Rf_install("srcref");
  self.srcfile = Rf_install("srcfile");
  return R_ExecWithCleanup(run_search, &self, free_search, &self);
}
