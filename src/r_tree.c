// Entry points for the call tree.
#include <R_ext/Memory.h>
#include <string.h>

#include "core_tree.h"
#include "r_measures.h"
#include "r_profile.h"

typedef struct {
  SEXP x;
  SEXP wanted; // the names of columns and measures
  call_tree tree;
} tree_job;

static void free_tree_job(void *job) {
  call_tree_free(&((tree_job *)job)->tree);
}

// In the order of the result's names.
enum { PARENT, FUN, DEPTH, RECURSION, SITE_FILE, SITE_LINE, STACKS, MEASURES };

// Adds `offset` to each of the core's ids, and makes NA of those that are none.
static void add_ids(SEXP result, R_xlen_t position, const int32_t *ids,
                    int32_t count, int32_t offset) {
  int32_t *column = add_integers(result, position, (size_t)count);
  for (int32_t i = 0; i < count; i++) {
    column[i] = id_or_na(ids[i] + offset);
  }
}

static void add_depths(SEXP result, const call_tree *tree) {
  int32_t *depth = add_integers(result, DEPTH, (size_t)tree->rows);
  for (int32_t row = 0; row < tree->rows; row++) {
    depth[row] = tree->parent[row] < 0 ? 0 : depth[tree->parent[row]] + 1;
  }
}

static void add_places(SEXP result, R_xlen_t position, const int32_t *by_frame,
                       const call_tree *tree) {
  int32_t *by_row = add_integers(result, position, (size_t)tree->rows);
  for (int32_t row = 0; row < tree->rows; row++) {
    const int32_t site = tree->site == NULL ? 0 : tree->site[row];
    by_row[row] = id_or_na(site == 0 ? 0 : by_frame[site - 1]);
  }
}

static void add_sites(SEXP result, const profile *source,
                      const call_tree *tree) {
  add_places(result, SITE_FILE, source->frame_file, tree);
  if (tree->site == NULL) {
    SET_VECTOR_ELT(result, SITE_LINE, VECTOR_ELT(result, SITE_FILE));
  } else {
    add_places(result, SITE_LINE, source->frame_line, tree);
  }
}

static SEXP run_tree_job(void *data) {
  tree_job *job = data;
  const profile source = as_profile(job->x);
  view_options view = as_view(job->x);
  view.with_sites = has_string(job->wanted, "sites");
  const call_tree *tree = &job->tree;
  check_status(build_call_tree(&source, view, &job->tree));
  SEXP result = PROTECT(
      new_list((const char *[]){"parent", "fun", "depth", "recursion", "file",
                                "line", "stack.row", "measures", ""}));
  add_ids(result, PARENT, tree->parent, tree->rows, 1);
  add_ids(result, FUN, tree->function, tree->rows, 0);
  if (has_string(job->wanted, "depth")) {
    add_depths(result, tree);
  }
  if (has_string(job->wanted, "recursion")) {
    add_ids(result, RECURSION, tree->recursion, tree->rows, 0);
  }
  if (view.with_sites) {
    add_sites(result, &source, tree);
  }
  if (has_string(job->wanted, "stack.row")) {
    add_ids(result, STACKS, tree->stack_row, source.stack_count + 1, 1);
  }
  measure_table measures =
      add_some_measures(result, MEASURES, &source, tree->rows, job->wanted);
  add_samples(&source, view.real_time, per_run_scale(job->x), tree->stack_row,
              &measures);
  add_callees(tree->parent, tree->rows, &measures);
  UNPROTECT(1);
  return result;
}

static SEXP ffi_tree(SEXP x, SEXP wanted) {
  tree_job job = {.x = x, .wanted = wanted};
  return R_ExecWithCleanup(run_tree_job, &job, free_tree_job, &job);
}

#define JOINT " > "
enum { JOINT_SIZE = sizeof JOINT - 1 };

// For the wanted rows of a depth-first tree, the names of the functions from
// its root down, joined.
static SEXP ffi_paths(SEXP parents, SEXP functions, SEXP names, SEXP wanted) {
  const parent_list tree = checked_parents(parents);
  const int32_t *function =
      checked_ids(functions, tree.nodes, checked_length(names));
  const int32_t *is_wanted = checked_flags(wanted, tree.nodes);
  const span *name = as_spans(names);
  int32_t *end = scratch_ids((size_t)tree.nodes);
  size_t longest = 0;
  for (int32_t row = 0; row < tree.nodes; row++) {
    const int32_t parent = tree.parent[row];
    const size_t size =
        (size_t)(parent > 0 ? end[parent - 1] : 0) +
        (function[row] > 0 ? JOINT_SIZE + name[function[row] - 1].size : 0);
    if (size > longest) {
      check_status(size < INT32_MAX ? STATUS_OK : STATUS_NO_MEMORY);
      longest = size;
    }
    end[row] = (int32_t)size;
  }
  // In depth-first order the buffer already holds the parent's path.
  char *path = R_alloc(longest + 1, 1);
  SEXP paths = PROTECT(Rf_allocVector(STRSXP, tree.nodes));
  for (int32_t row = 0; row < tree.nodes; row++) {
    if (function[row] > 0) {
      const span own = name[function[row] - 1];
      memcpy(path + end[row] - own.size - JOINT_SIZE, JOINT, JOINT_SIZE);
      memcpy(path + end[row] - own.size, own.data, own.size);
    }
    if (is_wanted[row] > 0 && end[row] > 0) {
      SET_STRING_ELT(
          paths, row,
          Rf_mkCharLenCE(path + JOINT_SIZE, end[row] - JOINT_SIZE, CE_UTF8));
    }
  }
  UNPROTECT(1);
  return paths;
}

const R_CallMethodDef tree_routines[] = {ROUTINE(tree, 2), ROUTINE(paths, 4),
                                         END_OF_ROUTINES};
