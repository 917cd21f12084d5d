// Entry points for the call tree.
#include <R_ext/Memory.h>
#include <string.h>

#include "core_tree.h"
#include "r_measures.h"
#include "r_profile.h"

typedef struct {
  SEXP x;
  bool with_stacks;
  call_tree tree;
} tree_job;

static void free_tree_job(void *job) {
  call_tree_free(&((tree_job *)job)->tree);
}

static void add_structure(SEXP result, const profile *source,
                          const call_tree *tree) {
  const size_t rows = (size_t)tree->rows;
  int32_t *parent = add_integers(result, 0, rows);
  int32_t *depth = add_integers(result, 1, rows);
  int32_t *function = add_integers(result, 2, rows);
  int32_t *recursion = add_integers(result, 3, rows);
  int32_t *file = add_integers(result, 4, rows);
  int32_t *line = add_integers(result, 5, rows);
  for (size_t row = 0; row < rows; row++) {
    const int32_t above = tree->parent[row];
    const int32_t site = tree->site[row];
    parent[row] = id_or_na(above + 1);
    depth[row] = above < 0 ? 0 : depth[above] + 1;
    function[row] = id_or_na(tree->function[row]);
    recursion[row] = id_or_na(tree->recursion[row]);
    file[row] = id_or_na(site == 0 ? 0 : source->frame_file[site - 1]);
    line[row] = id_or_na(site == 0 ? 0 : source->frame_line[site - 1]);
  }
}

static SEXP run_tree_job(void *data) {
  tree_job *job = data;
  const profile source = as_profile(job->x);
  const view_options view = as_view(job->x);
  const call_tree *tree = &job->tree;
  check_status(build_call_tree(&source, view, &job->tree));
  SEXP result = PROTECT(
      new_list((const char *[]){"parent", "depth", "fun", "recursion", "file",
                                "line", "measures", "stack.row", ""}));
  add_structure(result, &source, tree);
  measure_table measures = add_measures(result, 6, &source, tree->rows);
  add_samples(&source, view.real_time, per_run_scale(job->x), tree->stack_row,
              &measures);
  add_callees(tree->parent, tree->rows, &measures);
  if (job->with_stacks) {
    int32_t *row = add_integers(result, 7, (size_t)source.stack_count + 1);
    for (int32_t stack = 0; stack <= source.stack_count; stack++) {
      row[stack] = id_or_na(tree->stack_row[stack] + 1);
    }
  }
  UNPROTECT(1);
  return result;
}

static SEXP ffi_tree(SEXP x, SEXP with_stacks) {
  tree_job job = {.x = x, .with_stacks = Rf_asLogical(with_stacks) == 1};
  return R_ExecWithCleanup(run_tree_job, &job, free_tree_job, &job);
}

// For the wanted rows of a depth-first tree, the names from its root down,
// joined by `separator`. A name that is NA is left out.
static SEXP ffi_paths(SEXP parents, SEXP names, SEXP wanted, SEXP separator) {
  const int32_t rows = checked_length(parents);
  const int32_t *parent = checked_integers(parents, rows);
  const char *const joint = CHAR(STRING_ELT(separator, 0));
  const size_t joint_size = strlen(joint);
  size_t *end = (size_t *)R_alloc((size_t)rows, sizeof *end);
  size_t longest = 0;
  for (int32_t row = 0; row < rows; row++) {
    SEXP name = STRING_ELT(names, row);
    check_status(parent[row] <= row ? STATUS_OK : STATUS_MALFORMED);
    end[row] = (parent[row] > 0 ? end[parent[row] - 1] : 0) +
               (name == NA_STRING ? 0 : joint_size + (size_t)LENGTH(name));
    longest = end[row] > longest ? end[row] : longest;
  }
  check_status(longest < INT32_MAX ? STATUS_OK : STATUS_NO_MEMORY);
  // In depth-first order the buffer already holds the parent's path.
  char *path = R_alloc(longest + joint_size + 1, 1);
  SEXP paths = PROTECT(Rf_allocVector(STRSXP, rows));
  for (int32_t row = 0; row < rows; row++) {
    SEXP name = STRING_ELT(names, row);
    if (name != NA_STRING) {
      const size_t size = (size_t)LENGTH(name);
      memcpy(path + end[row] - size - joint_size, joint, joint_size);
      memcpy(path + end[row] - size, CHAR(name), size);
    }
    if (LOGICAL_ELT(wanted, row) && end[row] > 0) {
      SET_STRING_ELT(paths, row,
                     Rf_mkCharLenCE(path + joint_size,
                                    (int)(end[row] - joint_size), CE_UTF8));
    }
  }
  UNPROTECT(1);
  return paths;
}

const R_CallMethodDef tree_routines[] = {ROUTINE(tree, 2), ROUTINE(paths, 4),
                                         END_OF_ROUTINES};
