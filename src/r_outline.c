#include "r_outline.h"

#include <string.h>

// How a call treats its arguments.
typedef enum {
  CALL_OTHER,  // lazily
  CALL_INLINE, // in the caller's frame
  CALL_CHOICE, // the same, and one of them is the value
  CALL_WRAP,   // lazily, and the first is the value
  CALL_LIST,   // as named members
  CALL_ASSIGN,
  CALL_BLOCK,
  CALL_FUNCTION
} call_kind;

static const struct {
  const char *name;
  call_kind kind;
} call_kinds[] = {{"<-", CALL_ASSIGN},     {"=", CALL_ASSIGN},
                  {"<<-", CALL_ASSIGN},    {"{", CALL_BLOCK},
                  {"(", CALL_CHOICE},      {"function", CALL_FUNCTION},
                  {"if", CALL_CHOICE},     {"switch", CALL_CHOICE},
                  {"return", CALL_CHOICE}, {"invisible", CALL_CHOICE},
                  {"for", CALL_INLINE},    {"while", CALL_INLINE},
                  {"repeat", CALL_INLINE}, {"on.exit", CALL_INLINE},
                  {"&&", CALL_INLINE},     {"||", CALL_INLINE},
                  {"local", CALL_WRAP},    {"structure", CALL_WRAP},
                  {"cmpfun", CALL_WRAP},   {"list", CALL_LIST},
                  {"c", CALL_LIST},        {"list2", CALL_LIST},
                  {"ggproto", CALL_LIST},  {"proto", CALL_LIST},
                  {"methods", CALL_LIST}};

// A call, and where it is written.
typedef struct {
  SEXP call;
  SEXP name;      // what its value is assigned to, or NA
  SEXP receiver;  // the call that its value is passed to, or NULL
  int32_t owner;  // the function that it is in, or 0
  int32_t anchor; // the first line of its statement
  bool is_lazy;   // another frame than the owner's evaluates it
} place;

typedef struct {
  int32_t line;
  int32_t owner;
  bool is_lazy;
} statement;

typedef struct {
  SEXP code;
  VECTOR(place) queue;
  VECTOR(place) functions;
  VECTOR(statement) statements;
  VECTOR(SEXP) formals;
} outliner;

static void check_push(bool is_done) {
  check_status(is_done ? STATUS_OK : STATUS_NO_MEMORY);
}

// The lines as parsed, which no `#line` directive changes.
enum { FIRST_LINE = 6, LAST_LINE = 7 };

static int32_t line_of(SEXP srcref, int which) {
  return TYPEOF(srcref) == INTSXP && XLENGTH(srcref) > which
             ? INTEGER_ELT(srcref, which)
             : NA_INTEGER;
}

static SEXP nth(SEXP call, int position) {
  return position < Rf_length(call) ? CAR(Rf_nthcdr(call, position))
                                    : R_NilValue;
}

static bool is_call_to(SEXP code, SEXP symbol) {
  return TYPEOF(code) == LANGSXP && CAR(code) == symbol;
}

// The `m` in `m`, `"m"`, `x$m`, `pkg::m` or `x[["m"]]`, or NA.
static SEXP last_name(SEXP code) {
  if (is_call_to(code, R_DollarSymbol) ||
      is_call_to(code, R_DoubleColonSymbol) ||
      (is_call_to(code, R_Bracket2Symbol) && Rf_isString(nth(code, 2)))) {
    code = nth(code, 2);
  }
  if (TYPEOF(code) == SYMSXP) {
    return PRINTNAME(code);
  }
  return Rf_isString(code) && XLENGTH(code) == 1 ? STRING_ELT(code, 0)
                                                 : NA_STRING;
}

static call_kind kind_of(SEXP call) {
  const char *name = CHAR(last_name(CAR(call)));
  for (size_t i = 0; i < COUNT_OF(call_kinds); i++) {
    if (call_kinds[i].name[0] == name[0] &&
        strcmp(call_kinds[i].name, name) == 0) {
      return call_kinds[i].kind;
    }
  }
  return CALL_OTHER;
}

static void enqueue(outliner *self, place where, SEXP code) {
  if (TYPEOF(code) == LANGSXP) {
    where.call = code;
    check_push(VECTOR_PUSH(self->queue, where));
  }
}

static place unnamed(place where) {
  where.name = NA_STRING;
  where.receiver = R_NilValue;
  return where;
}

static void add_statement(outliner *self, place where, SEXP code, SEXP srcrefs,
                          R_xlen_t position) {
  if (TYPEOF(srcrefs) == VECSXP && position < XLENGTH(srcrefs)) {
    where.anchor = line_of(VECTOR_ELT(srcrefs, position), FIRST_LINE);
    const statement added = {where.anchor, where.owner, where.is_lazy};
    check_push(VECTOR_PUSH(self->statements, added));
  }
  enqueue(self, where, code);
}

// The brace itself counts as a statement, since R may record its line.
static void visit_block(outliner *self, place block) {
  SEXP srcrefs = Rf_getAttrib(block.call, Rf_install("srcref"));
  R_xlen_t position = 0;
  for (SEXP rest = block.call; rest != R_NilValue; rest = CDR(rest)) {
    const bool is_value = CDR(rest) == R_NilValue && block.name != NA_STRING;
    add_statement(self, is_value ? block : unnamed(block), CAR(rest), srcrefs,
                  position++);
  }
}

static void visit_function(outliner *self, place function) {
  check_push(VECTOR_PUSH(self->functions, function));
  place inside = unnamed(function);
  inside.owner = (int32_t)self->functions.size;
  inside.is_lazy = false;
  enqueue(self, inside, nth(function.call, 2));
  inside.is_lazy = true;
  for (SEXP rest = nth(function.call, 1); TYPEOF(rest) == LISTSXP;
       rest = CDR(rest)) {
    check_push(VECTOR_PUSH(self->formals, last_name(TAG(rest))));
    enqueue(self, inside, CAR(rest));
  }
}

static void visit_arguments(outliner *self, place call, call_kind kind) {
  int position = 0;
  for (SEXP rest = call.call; rest != R_NilValue;
       rest = CDR(rest), position++) {
    const bool is_value =
        kind == CALL_CHOICE || (kind == CALL_WRAP && position == 1);
    place where = is_value ? call : unnamed(call);
    where.is_lazy |= kind == CALL_OTHER || kind == CALL_WRAP;
    if (kind == CALL_ASSIGN && position == 2) {
      where.name = last_name(nth(call.call, 1));
    } else if (kind == CALL_LIST) {
      where.name = last_name(TAG(rest));
      where.receiver = where.name == NA_STRING ? call.receiver : R_NilValue;
    } else if (kind == CALL_OTHER) {
      where.receiver = call.call;
    }
    enqueue(self, where, CAR(rest));
  }
}

static SEXP add_column(SEXP table, R_xlen_t position, SEXPTYPE type,
                       size_t size) {
  return SET_VECTOR_ELT(table, position, Rf_allocVector(type, (R_xlen_t)size));
}

static SEXP functions_to_list(const outliner *self) {
  const size_t size = self->functions.size;
  SEXP table = PROTECT(
      new_list((const char *[]){"line", "last", "anchor", "parent", "braced",
                                "name", "passed", "generic", ""}));
  int32_t *line = add_integers(table, 0, size);
  int32_t *last = add_integers(table, 1, size);
  int32_t *anchor = add_integers(table, 2, size);
  int32_t *parent = add_integers(table, 3, size);
  int *braced = LOGICAL(add_column(table, 4, LGLSXP, size));
  SEXP name = add_column(table, 5, STRSXP, size);
  int *passed = LOGICAL(add_column(table, 6, LGLSXP, size));
  SEXP generic = add_column(table, 7, STRSXP, size);
  for (R_xlen_t i = 0; i < (R_xlen_t)size; i++) {
    const place function = self->functions.at[i];
    line[i] = line_of(nth(function.call, 3), FIRST_LINE);
    last[i] = line_of(nth(function.call, 3), LAST_LINE);
    anchor[i] = function.anchor;
    parent[i] = function.owner;
    braced[i] = is_call_to(nth(function.call, 2), R_BraceSymbol);
    SET_STRING_ELT(name, i,
                   function.name == R_BlankString ? NA_STRING : function.name);
    passed[i] = function.receiver != R_NilValue;
    SET_STRING_ELT(generic, i, NA_STRING);
  }
  UNPROTECT(1);
  return table;
}

static SEXP receivers_to_list(const outliner *self) {
  const size_t size = self->functions.size;
  SEXP table = PROTECT(new_list((const char *[]){"call", "callee", ""}));
  SEXP call = add_column(table, 0, VECSXP, size);
  SEXP callee = add_column(table, 1, STRSXP, size);
  for (R_xlen_t i = 0; i < (R_xlen_t)size; i++) {
    SEXP receiver = self->functions.at[i].receiver;
    SET_VECTOR_ELT(call, i, receiver);
    SET_STRING_ELT(callee, i, last_name(nth(receiver, 0)));
  }
  UNPROTECT(1);
  return table;
}

static SEXP statements_to_list(const outliner *self) {
  const size_t size = self->statements.size;
  SEXP table = PROTECT(new_list((const char *[]){"line", "owner", "lazy", ""}));
  int32_t *line = add_integers(table, 0, size);
  int32_t *owner = add_integers(table, 1, size);
  int *lazy = LOGICAL(add_column(table, 2, LGLSXP, size));
  for (size_t i = 0; i < size; i++) {
    line[i] = self->statements.at[i].line;
    owner[i] = self->statements.at[i].owner;
    lazy[i] = self->statements.at[i].is_lazy;
  }
  UNPROTECT(1);
  return table;
}

static SEXP run_outliner(void *data) {
  outliner *self = data;
  SEXP srcrefs = Rf_getAttrib(self->code, Rf_install("srcref"));
  for (R_xlen_t i = 0; i < XLENGTH(self->code); i++) {
    add_statement(self, unnamed((place){0}), VECTOR_ELT(self->code, i), srcrefs,
                  i);
  }
  for (size_t i = 0; i < self->queue.size; i++) {
    const place next = self->queue.at[i];
    const call_kind kind = kind_of(next.call);
    if (kind == CALL_BLOCK) {
      visit_block(self, next);
    } else if (kind == CALL_FUNCTION &&
               line_of(nth(next.call, 3), LAST_LINE) != NA_INTEGER) {
      visit_function(self, next);
    } else {
      if (is_call_to(next.call, Rf_install("for"))) {
        check_push(VECTOR_PUSH(self->formals, last_name(nth(next.call, 1))));
      }
      visit_arguments(self, next, kind);
    }
  }
  SEXP result = PROTECT(new_list(
      (const char *[]){"functions", "statements", "formals", "receivers", ""}));
  SET_VECTOR_ELT(result, 0, functions_to_list(self));
  SET_VECTOR_ELT(result, 1, statements_to_list(self));
  SET_VECTOR_ELT(result, 3, receivers_to_list(self));
  SEXP formals = add_column(result, 2, STRSXP, self->formals.size);
  for (size_t i = 0; i < self->formals.size; i++) {
    SET_STRING_ELT(formals, (R_xlen_t)i, self->formals.at[i]);
  }
  UNPROTECT(1);
  return result;
}

static void free_outliner(void *data) {
  outliner *self = data;
  free(self->queue.at);
  free(self->functions.at);
  free(self->statements.at);
  free((void *)self->formals.at);
}

SEXP outline_code(SEXP code) {
  check_status(TYPEOF(code) == EXPRSXP ? STATUS_OK : STATUS_MALFORMED);
  outliner self = {.code = code};
  return R_ExecWithCleanup(run_outliner, &self, free_outliner, &self);
}
