// Entry points for totals by function, by call and by any property of a frame.
#include <R_ext/Memory.h>

#include "core_fold.h"
#include "core_totals.h"
#include "r_measures.h"
#include "r_profile.h"

typedef struct {
  SEXP x;
  bool by_call;
  folded_tree folded;
  pair_table keys; // (caller, function); 0 is top-level code, or any caller
} totals_job;

static void free_totals_job(void *data) {
  totals_job *job = data;
  folded_tree_free(&job->folded);
  pair_table_free(&job->keys);
}

// Time at top level belongs to no function, so it gets a node of its own: then
// the functions' `self` times add up to the whole.
static keyed_tree key_nodes(totals_job *job, const profile *source) {
  const folded_tree *folded = &job->folded;
  const int32_t top_level = node_count(folded);
  int32_t *parent = scratch_ids((size_t)top_level + 1);
  int32_t *key = scratch_ids((size_t)top_level + 1);
  // By function, which saves hashing where that is the whole key.
  int32_t *known =
      (int32_t *)S_alloc(compile_function(source) + 1, sizeof *known);
  for (int32_t node = 0; node < top_level; node++) {
    const int32_t function = node_function(folded, node);
    parent[node] = node_parent(folded, node);
    if (function == 0 || (job->by_call && parent[node] < 0)) {
      key[node] = 0;
    } else if (job->by_call) {
      key[node] = checked_pair(&job->keys, node_function(folded, parent[node]),
                               function);
    } else {
      if (known[function] == 0) {
        known[function] = checked_pair(&job->keys, 0, function);
      }
      key[node] = known[function];
    }
  }
  parent[top_level] = -1;
  key[top_level] = 0;
  if (!job->by_call && folded->root_function == 0) {
    key[top_level] = checked_pair(&job->keys, 0, 0);
    for (int32_t stack = 0; stack <= source->stack_count; stack++) {
      if (folded->stack_node[stack] == 0) {
        folded->stack_node[stack] = top_level;
      }
    }
  }
  return (keyed_tree){top_level + 1, parent, key, pair_count(&job->keys),
                      folded->stack_node};
}

static SEXP run_totals_job(void *data) {
  totals_job *job = data;
  const profile source = as_profile(job->x);
  const view_options view = as_view(job->x);
  check_status(fold_stacks(&source, view, &job->folded));
  const keyed_tree tree = key_nodes(job, &source);
  SEXP result =
      PROTECT(new_list((const char *[]){"caller", "fun", "measures", ""}));
  int32_t *caller = add_integers(result, 0, (size_t)tree.keys);
  int32_t *function = add_integers(result, 1, (size_t)tree.keys);
  for (int32_t i = 0; i < tree.keys; i++) {
    caller[i] = id_or_na(job->keys.items.at[i].first);
    function[i] = id_or_na(job->keys.items.at[i].second);
  }
  measure_table totals = add_measures(result, 2, &source, tree.keys);
  check_status(total_by_key(&source, view.real_time, per_run_scale(job->x),
                            tree, &totals));
  UNPROTECT(1);
  return result;
}

static SEXP ffi_function_totals(SEXP x, SEXP by_call) {
  totals_job job = {.x = x, .by_call = Rf_asLogical(by_call) == 1};
  return R_ExecWithCleanup(run_totals_job, &job, free_totals_job, &job);
}

static SEXP shown_functions(const profile *source, const folded_tree *tree) {
  SEXP result = Rf_allocVector(INTSXP, source->stack_count + 1);
  int32_t *shown = INTEGER(result);
  for (int32_t stack = 0; stack <= source->stack_count; stack++) {
    const int32_t node = tree->stack_node[stack];
    shown[stack] = id_or_na(node < 0 ? 0 : node_function(tree, node));
  }
  return result;
}

// The innermost function that the view shows for each stack, from stack 0 on,
// with every level of recursion.
static SEXP ffi_shown_functions(SEXP x) {
  view_options view = as_view(x);
  view.collapse_recursion = false;
  return with_folded_tree(x, view, shown_functions);
}

// Totals over the raw stacks, for keys from 1 to `key_count`; NA is no key.
static SEXP ffi_frame_totals(SEXP x, SEXP frame_keys, SEXP key_count) {
  const profile source = as_profile(x);
  const int32_t keys = Rf_asInteger(key_count);
  const int32_t *frame_key = checked_ids(frame_keys, source.frame_count, keys);
  const int32_t nodes = keys > 0 ? source.stack_count + 1 : 0;
  int32_t *parent = scratch_ids((size_t)nodes);
  int32_t *key = scratch_ids((size_t)nodes);
  int32_t *itself = scratch_ids((size_t)nodes);
  for (int32_t stack = 0; stack < nodes; stack++) {
    parent[stack] = stack == 0 ? -1 : source.stack_parent[stack - 1];
    key[stack] = stack == 0 ? 0 : frame_key[source.stack_frame[stack - 1] - 1];
    itself[stack] = stack;
  }
  SEXP result = PROTECT(Rf_allocVector(VECSXP, 1));
  measure_table totals = add_measures(result, 0, &source, keys);
  check_status(total_by_key(&source, as_view(x).real_time, per_run_scale(x),
                            (keyed_tree){nodes, parent, key, keys, itself},
                            &totals));
  UNPROTECT(1);
  return VECTOR_ELT(result, 0);
}

const R_CallMethodDef totals_routines[] = {
    ROUTINE(function_totals, 2), ROUTINE(shown_functions, 1),
    ROUTINE(frame_totals, 3), END_OF_ROUTINES};
