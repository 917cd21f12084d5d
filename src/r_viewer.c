// Entry points that prepare a profile for the viewer.
#include <R_ext/Memory.h>
#include <string.h>

#include "core_fold.h"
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

typedef struct {
  SEXP x;
  folded_tree tree;
} steps_job;

static void free_steps_job(void *job) {
  folded_tree_free(&((steps_job *)job)->tree);
}

static int32_t new_step(const profile *source, const folded_tree *tree,
                        int32_t node) {
  if (node == tree->workers) {
    return STEP_NEW_ROOT;
  }
  return node_function(tree, node) == compile_function(source)
             ? STEP_NEW_COMPILE
             : STEP_NEW_CALL;
}

static SEXP run_steps_job(void *data) {
  steps_job *job = data;
  const profile source = as_profile(job->x);
  const folded_tree *tree = &job->tree;
  check_status(fold_stacks(&source, as_view(job->x), &job->tree));
  const size_t nodes = (size_t)node_count(tree);
  SEXP result =
      PROTECT(new_list((const char *[]){"step", "recursion", "root", ""}));
  int32_t *step = add_integers(result, 0, (size_t)source.stack_count);
  int32_t *recursion = add_integers(result, 1, nodes);
  *add_integers(result, 2, 1) = tree->root_function;
  int32_t *number = (int32_t *)S_alloc((long)nodes, sizeof *number);
  int32_t newest = 0;
  memset(recursion, 0, nodes * sizeof *recursion);
  recursion[0] = tree->recursion[0];
  for (int32_t i = 0; i < source.stack_count; i++) {
    const int32_t node = tree->stack_node[i + 1];
    if (node == NOT_SAMPLED ||
        node == tree->stack_node[source.stack_parent[i]]) {
      step[i] = STEP_STAY;
    } else if (node == 0 || number[node] != 0) {
      step[i] = STEP_EARLIER + newest - number[node];
    } else {
      step[i] = new_step(&source, tree, node);
      number[node] = ++newest;
      recursion[newest] = tree->recursion[node];
    }
  }
  UNPROTECT(1);
  return result;
}

static SEXP ffi_fold_steps(SEXP x) {
  steps_job job = {.x = x};
  return R_ExecWithCleanup(run_steps_job, &job, free_steps_job, &job);
}

typedef struct {
  SEXP column;
  packer output;
} pack_job;

static void free_pack_job(void *job) {
  free(((pack_job *)job)->output.bytes.at);
}

static SEXP run_pack_job(void *data) {
  pack_job *job = data;
  packer *output = &job->output;
  const int32_t count = checked_length(job->column);
  if (TYPEOF(job->column) == STRSXP) {
    for (int32_t i = 0; i < count; i++) {
      SEXP text = STRING_ELT(job->column, i);
      const size_t size = text == NA_STRING ? 0 : (size_t)LENGTH(text);
      pack_text(output, (span){CHAR(text), size});
    }
  } else if (TYPEOF(job->column) == REALSXP) {
    const double *values = REAL_RO(job->column);
    for (int32_t i = 0; i < count; i++) {
      pack_number(output, values[i]);
    }
  } else {
    pack_integers(output, checked_integers(job->column, count), (size_t)count);
  }
  check_status(pack_finish(output) ? STATUS_OK : STATUS_NO_MEMORY);
  return bytes_to_r(&output->bytes);
}

// Strings must be UTF-8 already. NA becomes 0 or "".
static SEXP ffi_pack_column(SEXP column) {
  pack_job job = {.column = column};
  return R_ExecWithCleanup(run_pack_job, &job, free_pack_job, &job);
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
