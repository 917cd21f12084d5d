#include "core_segments.h"

#include "core_syntax.h"

typedef enum {
  FOREIGN,
  R_WORK,    // R's own, and shown
  R_PASSAGE, // on the way to other code, and left out
  R_CHORE    // the interpreter's housekeeping, left out with all that it calls
} place_role;

typedef struct {
  const char *name; // a `*` at the end matches any rest
  place_role role;
} named_role;

static const named_role interpreter[] = {
    {"Rf_eval", R_PASSAGE},
    {"Rf_evalList*", R_PASSAGE},
    {"Rf_eval_with_gd", R_PASSAGE},
    {"bcEval*", R_PASSAGE},
    {"evalseq", R_PASSAGE},
    {"R_execClosure", R_PASSAGE},
    {"R_execMethod", R_PASSAGE},
    {"Rf_applyClosure", R_PASSAGE},
    {"applyClosure*", R_PASSAGE},
    {"applyMethod", R_PASSAGE},
    {"applydefine", R_PASSAGE},
    {"forcePromise", R_PASSAGE},
    {"R_forceAndCall", R_PASSAGE},
    {"R_doDotCall", R_PASSAGE},
    {"do_dotcall*", R_PASSAGE},
    {"do_dotCode", R_PASSAGE},
    {"do_External*", R_PASSAGE},
    {"do_internal", R_PASSAGE},
    {"do_begin", R_PASSAGE},
    {"do_set", R_PASSAGE},
    {"do_if", R_PASSAGE},
    {"do_for", R_PASSAGE},
    {"do_while", R_PASSAGE},
    {"do_repeat", R_PASSAGE},
    {"do_paren", R_PASSAGE},
    {"do_eval", R_PASSAGE},
    {"R_UnwindProtect", R_PASSAGE},
    {"R_ExecWithCleanup", R_PASSAGE},
    {"R_ToplevelExec", R_PASSAGE},
    {"R_tryEval*", R_PASSAGE},
    {"protectedEval", R_PASSAGE},
    {"getvar", R_CHORE},
    {"findVar*", R_CHORE},
    {"R_findVar*", R_CHORE},
    {"Rf_findVar*", R_CHORE},
    {"Rf_findFun*", R_CHORE},
    {"Rf_ddfindVar", R_CHORE},
    {"Rf_defineVar", R_CHORE},
    {"SET*", R_CHORE},
    {"CONS_NR", R_CHORE},
    {"Rf_cons", R_CHORE},
    {"Rf_mkCLOSXP", R_CHORE},
    {"Rf_protect", R_CHORE},
    {"Rf_unprotect", R_CHORE},
    {"Rf_matchArgs*", R_CHORE},
    {"Rf_promiseArgs", R_CHORE},
    {"unpromiseArgs", R_CHORE},
    {"Rf_mkPROMISE", R_CHORE},
    {"R_mkEVPROMISE*", R_CHORE},
    {"Rf_NewEnvironment", R_CHORE},
    {"make_applyClosure_env", R_CHORE},
    {"setup_bcframe*", R_CHORE},
    {"finish_force_promise", R_CHORE},
    {"finish_inline_closure_call", R_CHORE},
    {"Rf_begincontext", R_CHORE},
    {"Rf_endcontext", R_CHORE},
    {"R_BC*", R_CHORE},
    {"R_dotCallFn", R_CHORE},
    {"Rf_Dispatch*", R_CHORE},
    {"R_DispatchOrEvalSP", R_CHORE},
    {"Rf_usemethod", R_CHORE},
    {"do_usemethod", R_CHORE},
    {"do_nextmethod", R_CHORE},
    {"dispatchMethod", R_CHORE},
    {"tryDispatch", R_CHORE},
    {"tryAssignDispatch", R_CHORE},
    {"R_LookupMethod", R_CHORE},
};

static place_role role_by_name(span name) {
  for (size_t i = 0; i < COUNT_OF(interpreter); i++) {
    const char *pattern = interpreter[i].name;
    const span stem = {pattern, strcspn(pattern, "*")};
    span rest = name;
    if (take_literal(&rest, stem) &&
        (rest.size == 0 || pattern[stem.size] == '*')) {
      return interpreter[i].role;
    }
  }
  return R_WORK;
}

static int32_t library_of(const native_tables *tables, int32_t place) {
  return pair_at(&tables->places, place).first;
}

// Most of a stripped R has no names. There, a function that was ever seen
// outside a call to the evaluator is taken to be part of it.
static bool mark_unnamed_passages(segmenter *self) {
  const native_tables *tables = self->tables;
  bool *has_eval_inside =
      calloc((size_t)pair_count(&tables->stacks) + 1, sizeof(bool));
  for (int32_t stack = pair_count(&tables->stacks);
       has_eval_inside != NULL && stack > 0; stack--) {
    const pair node = pair_at(&tables->stacks, stack);
    has_eval_inside[node.first] |=
        has_eval_inside[stack] || node.second == tables->evaluator;
    if (has_eval_inside[stack] && self->place_roles[node.second] == R_WORK &&
        tables->place_name.at[node.second - 1] == 0) {
      self->place_roles[node.second] = R_PASSAGE;
    }
  }
  const bool ok = has_eval_inside != NULL;
  free(has_eval_inside);
  return ok;
}

bool segmenter_init(segmenter *self, const native_tables *tables,
                    int32_t own_library) {
  *self = (segmenter){.tables = tables, .own_library = own_library};
  self->place_roles = calloc((size_t)pair_count(&tables->places) + 1, 1);
  if (self->place_roles == NULL) {
    return false;
  }
  for (int32_t place = 1; place <= pair_count(&tables->places); place++) {
    const int32_t name = tables->place_name.at[place - 1];
    if (library_of(tables, place) == library_of(tables, tables->evaluator)) {
      self->place_roles[place] =
          (uint8_t)(name == 0 ? R_WORK
                              : role_by_name(string_at(&tables->names, name)));
    }
  }
  return mark_unnamed_passages(self);
}

// On the way into another library, R's nameless functions say nothing.
static void drop_unnamed_tail(segmenter *self, size_t first) {
  const int32_t *names = self->tables->place_name.at;
  while (self->places.size > first &&
         names[self->places.at[self->places.size - 1] - 1] == 0) {
    self->places.size--;
  }
}

// Adds the frames of `path` from `outer` in to `inner`, as one segment.
static bool add_segment(segmenter *self, size_t outer, size_t inner,
                        bool is_last) {
  segment added = {.first = self->places.size};
  size_t last_foreign = self->places.size;
  bool is_ours = false;
  for (size_t i = outer; i-- > inner;) {
    const int32_t place = self->path.at[i];
    const place_role role = (place_role)self->place_roles[place];
    if (role == R_CHORE && added.entry == 0 && is_last) {
      break;
    }
    if (role == FOREIGN && added.entry == 0) {
      drop_unnamed_tail(self, added.first);
    }
    const bool is_shown =
        role == FOREIGN || (role != R_PASSAGE && (is_last || added.entry != 0));
    if (is_shown && !VECTOR_PUSH(self->places, place)) {
      return false;
    }
    if (role == FOREIGN) {
      added.entry = added.entry != 0 ? added.entry : place;
      last_foreign = self->places.size;
      is_ours |= library_of(self->tables, place) == self->own_library;
    }
  }
  if (is_ours) {
    self->segments.size = 0;
    self->places.size = added.first;
  } else if (!is_last) {
    self->places.size = last_foreign;
  }
  added.count = self->places.size - added.first;
  return (added.count == 0 && !is_last) || VECTOR_PUSH(self->segments, added);
}

static bool is_named(const native_tables *tables, int32_t place, span name) {
  const int32_t id = tables->place_name.at[place - 1];
  return id != 0 && span_equals(string_at(&tables->names, id), name);
}

// R's allocator writes to a stream only for Rprofmem(), which is our doing, and
// directly or through one function of its own.
static int32_t without_logging(const native_tables *tables, int32_t stack) {
  bool is_write[2] = {false, false}; // of the two frames just inside
  for (int32_t up = stack; up != 0; up = pair_at(&tables->stacks, up).first) {
    const int32_t place = pair_at(&tables->stacks, up).second;
    if ((is_write[0] || is_write[1]) &&
        is_named(tables, place, SPAN_OF("Rf_allocVector3"))) {
      return up;
    }
    is_write[1] = is_write[0];
    is_write[0] = is_named(tables, place, SPAN_OF("fputc")) ||
                  is_named(tables, place, SPAN_OF("fprintf")) ||
                  is_named(tables, place, SPAN_OF("__fprintf_chk"));
  }
  return stack;
}

bool cut_segments(segmenter *self, int32_t stack, bool is_allocation) {
  const native_tables *tables = self->tables;
  self->path.size = self->places.size = self->segments.size = 0;
  for (stack = without_logging(tables, stack); stack != 0;
       stack = pair_at(&tables->stacks, stack).first) {
    const int32_t place = pair_at(&tables->stacks, stack).second;
    const bool is_logging = is_allocation && self->path.size == 0 &&
                            self->place_roles[place] == FOREIGN;
    if (!is_logging && !VECTOR_PUSH(self->path, place)) {
      return false;
    }
  }
  // What comes before the first evaluation is R starting up.
  size_t outer = self->path.size;
  bool has_evaluated = false;
  for (size_t i = self->path.size; i-- > 0;) {
    if (self->path.at[i] == tables->evaluator) {
      if (has_evaluated && !add_segment(self, outer, i + 1, false)) {
        return false;
      }
      has_evaluated = true;
      outer = i;
    }
  }
  return add_segment(self, outer, 0, true);
}

void segmenter_free(segmenter *self) {
  free(self->place_roles);
  free(self->path.at);
  free(self->places.at);
  free(self->segments.at);
}
