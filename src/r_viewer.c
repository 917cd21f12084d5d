// Entry points that prepare a profile for the viewer.
#include <R_ext/Memory.h>
#include <string.h>

#include "core_pack.h"
#include "r_profile.h"

// Where a raw stack is in a folded tree, given where its parent is. The first
// two are by far the most common, so a folding costs few bytes. Nodes are
// numbered as they appear. call-tree.js has the same codes.
enum {
  STEP_STAY,
  STEP_NEW_CALL,
  STEP_NEW_COMPILE,
  STEP_NEW_ROOT,
  STEP_EARLIER // plus how many nodes before the newest one
};

static int32_t new_step(const profile *source, const folded_tree *tree,
                        int32_t node) {
  if (node == tree->workers) {
    return STEP_NEW_ROOT;
  }
  return node_function(tree, node) == compile_function(source)
             ? STEP_NEW_COMPILE
             : STEP_NEW_CALL;
}

static SEXP fold_steps(const profile *source, const folded_tree *tree) {
  const size_t nodes = (size_t)node_count(tree);
  SEXP result =
      PROTECT(new_list((const char *[]){"step", "recursion", "root", ""}));
  int32_t *step = add_integers(result, 0, (size_t)source->stack_count);
  int32_t *recursion = add_integers(result, 1, nodes);
  *add_integers(result, 2, 1) = tree->root_function;
  int32_t *number = (int32_t *)S_alloc((long)nodes, sizeof *number);
  int32_t newest = 0;
  memset(recursion, 0, nodes * sizeof *recursion);
  recursion[0] = tree->recursion[0];
  for (int32_t i = 0; i < source->stack_count; i++) {
    const int32_t node = tree->stack_node[i + 1];
    if (node == NOT_SAMPLED ||
        node == tree->stack_node[source->stack_parent[i]]) {
      step[i] = STEP_STAY;
    } else if (node == 0 || number[node] != 0) {
      step[i] = STEP_EARLIER + newest - number[node];
    } else {
      step[i] = new_step(source, tree, node);
      number[node] = ++newest;
      recursion[newest] = tree->recursion[node];
    }
  }
  UNPROTECT(1);
  return result;
}

static SEXP ffi_fold_steps(SEXP x) {
  return with_folded_tree(x, as_view(x), fold_steps);
}

// Strings must be UTF-8 already. NA becomes 0 or "".
static SEXP ffi_pack_column(SEXP column) {
  const int32_t count = checked_length(column);
  packer output = {0};
  if (TYPEOF(column) == STRSXP) {
    const SEXP *texts = STRING_PTR_RO(column);
    for (int32_t i = 0; i < count; i++) {
      const size_t size = texts[i] == NA_STRING ? 0 : (size_t)LENGTH(texts[i]);
      pack_text(&output, (span){CHAR(texts[i]), size});
    }
  } else if (TYPEOF(column) == REALSXP) {
    const double *values = REAL_RO(column);
    for (int32_t i = 0; i < count; i++) {
      pack_number(&output, values[i]);
    }
  } else {
    pack_integers(&output, checked_integers(column, count), (size_t)count);
  }
  const bool ok = pack_finish(&output);
  return take_bytes(&output.bytes, ok ? STATUS_OK : STATUS_NO_MEMORY);
}

// The first byte is the width.
static SEXP ffi_pack_bits(SEXP ids) {
  const int32_t count = checked_length(ids);
  const int32_t *id = checked_integers(ids, count);
  int width = 0;
  for (int32_t rest = greatest_id(id, count); rest > 0; rest >>= 1) {
    width++;
  }
  SEXP result =
      Rf_allocVector(RAWSXP, 1 + (R_xlen_t)bits_size((size_t)count, width));
  RAW(result)[0] = (Rbyte)width;
  write_bits(id, (size_t)count, width, RAW(result) + 1);
  return result;
}

static SEXP ffi_base64(SEXP bytes) {
  const size_t size = (size_t)XLENGTH(bytes);
  const size_t text_size = base64_size(size);
  check_status(text_size < INT32_MAX ? STATUS_OK : STATUS_NO_MEMORY);
  char *text = R_alloc(text_size + 1, 1);
  write_base64(RAW(bytes), size, text);
  return Rf_ScalarString(Rf_mkCharLen(text, (int)text_size));
}

const R_CallMethodDef viewer_routines[] = {
    ROUTINE(fold_steps, 1), ROUTINE(pack_column, 1), ROUTINE(pack_bits, 1),
    ROUTINE(base64, 1), END_OF_ROUTINES};
