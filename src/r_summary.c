// Entry points for summary_rprof(), which sees a stack as a row of tokens: each
// frame gives its name, then its place, or either alone, or nothing. R numbers
// the tokens; the last one stands for a stack that has none.
#include <R_ext/Memory.h>
#include <string.h>

#include "core_heap.h"
#include "core_totals.h"
#include "r_measures.h"
#include "r_profile.h"

enum { ROOT_NODE, NO_TOKEN_NODE, FIRST_TOKEN_NODE };

// `tokens` has their `text`, each frame's `name` and `place`, and `top.level`:
// whether a sample with no frame at all counts.
static keyed_tree token_tree(const profile *source, SEXP tokens) {
  const int32_t keys = checked_length(list_get(tokens, "text"));
  const int32_t *frame_keys[] = {
      checked_integers(list_get(tokens, "name"), source->frame_count),
      checked_integers(list_get(tokens, "place"), source->frame_count)};
  const size_t stacks = (size_t)source->stack_count + 1;
  check_status(stacks < INT32_MAX / 2 ? STATUS_OK : STATUS_NO_MEMORY);
  int32_t *parent = scratch_ids(2 * stacks);
  int32_t *key = scratch_ids(2 * stacks);
  int32_t *stack_node = scratch_ids(stacks);
  parent[ROOT_NODE] = parent[NO_TOKEN_NODE] = -1;
  key[ROOT_NODE] = 0;
  key[NO_TOKEN_NODE] = keys;
  stack_node[0] = list_flag(tokens, "top.level") ? NO_TOKEN_NODE : ROOT_NODE;
  int32_t nodes = FIRST_TOKEN_NODE;
  for (int32_t i = 0; i < source->stack_count; i++) {
    int32_t node = stack_node[source->stack_parent[i]];
    node = node == NO_TOKEN_NODE ? ROOT_NODE : node;
    for (size_t kind = 0; kind < COUNT_OF(frame_keys); kind++) {
      const int32_t token = frame_keys[kind][source->stack_frame[i] - 1];
      if (token > 0 && token < keys) {
        parent[nodes] = node;
        key[nodes] = token;
        node = nodes++;
      }
    }
    stack_node[i + 1] = node == ROOT_NODE ? NO_TOKEN_NODE : node;
  }
  return (keyed_tree){nodes, parent, key, keys, stack_node};
}

// Each token's measures, over all runs.
static SEXP ffi_token_totals(SEXP x, SEXP tokens, SEXP with_memory) {
  profile source = as_profile(x);
  source.has_gc = false;
  source.cpu = source.release = source.dups = NULL;
  if (Rf_asLogical(with_memory) != 1) {
    source.alloc = source.cons = NULL;
  }
  const keyed_tree tree = token_tree(&source, tokens);
  SEXP result = PROTECT(Rf_allocVector(VECSXP, 1));
  measure_table totals = add_measures(result, 0, &source, tree.keys);
  check_status(total_by_key(&source, true, 1, tree, &totals));
  UNPROTECT(1);
  return VECTOR_ELT(result, 0);
}

typedef struct {
  SEXP x;
  SEXP tokens;
  int32_t index;
  pair_table labels; // (label, the token that follows it)
} label_job;

static void free_label_job(void *job) {
  pair_table_free(&((label_job *)job)->labels);
}

// Labels every node with the first `index` tokens on its path.
static void label_outermost(label_job *job, keyed_tree tree, int32_t *label) {
  int32_t *depth = scratch_ids((size_t)tree.nodes);
  depth[ROOT_NODE] = 0;
  for (int32_t node = NO_TOKEN_NODE; node < tree.nodes; node++) {
    const int32_t parent = tree.parent[node] < 0 ? 0 : tree.parent[node];
    depth[node] = depth[parent] + 1;
    label[node] =
        depth[node] > job->index
            ? label[parent]
            : checked_pair(&job->labels, label[parent], tree.key[node]);
  }
}

static int32_t label_innermost(label_job *job, keyed_tree tree, int32_t node) {
  int32_t label = 0;
  for (int32_t left = -job->index; left > 0 && node > ROOT_NODE; left--) {
    label = checked_pair(&job->labels, label, tree.key[node]);
    node = tree.parent[node];
  }
  return label;
}

static SEXP label_text(const pair_table *labels, int32_t label, SEXP text) {
  size_t size = 0;
  for (int32_t at = label; at > 0; at = pair_at(labels, at).first) {
    size +=
        (size_t)LENGTH(STRING_ELT(text, pair_at(labels, at).second - 1)) + 1;
  }
  check_status(size < INT32_MAX ? STATUS_OK : STATUS_NO_MEMORY);
  const void *const mark = vmaxget();
  char *start = R_alloc(size, 1) + size;
  for (int32_t at = label; at > 0; at = pair_at(labels, at).first) {
    SEXP token = STRING_ELT(text, pair_at(labels, at).second - 1);
    start -= LENGTH(token) + 1;
    *start = ':';
    memcpy(start + 1, CHAR(token), (size_t)LENGTH(token));
  }
  SEXP joined = Rf_mkCharLenCE(start + 1, (int)size - 1, CE_UTF8);
  vmaxset(mark);
  return joined;
}

static SEXP run_label_job(void *data) {
  label_job *job = data;
  const profile source = as_profile(job->x);
  const keyed_tree tree = token_tree(&source, job->tokens);
  int32_t *label = scratch_ids((size_t)tree.nodes);
  memset(label, 0, (size_t)tree.nodes * sizeof *label);
  if (job->index > 0) {
    label_outermost(job, tree, label);
  }
  SEXP result = PROTECT(new_list((const char *[]){"id", "text", ""}));
  int32_t *id = add_integers(result, 0, (size_t)source.sample_count);
  for (int32_t i = 0; i < source.sample_count; i++) {
    const int32_t node = tree.stack_node[source.sample_stack[i]];
    if (label[node] == 0) {
      label[node] = label_innermost(job, tree, node);
    }
    id[i] = id_or_na(label[node]);
  }
  SEXP text = Rf_allocVector(STRSXP, pair_count(&job->labels));
  SET_VECTOR_ELT(result, 1, text);
  for (int32_t i = 0; i < source.sample_count; i++) {
    if (id[i] > 0 && STRING_ELT(text, id[i] - 1) == R_BlankString) {
      SET_STRING_ELT(
          text, id[i] - 1,
          label_text(&job->labels, id[i], list_get(job->tokens, "text")));
    }
  }
  UNPROTECT(1);
  return result;
}

// Labels each sample with its `index` outermost tokens, or for a negative one
// its innermost: an `id` into `text`, which is "" where no sample points.
static SEXP ffi_token_labels(SEXP x, SEXP tokens, SEXP index) {
  label_job job = {.x = x, .tokens = tokens, .index = Rf_asInteger(index)};
  return R_ExecWithCleanup(run_label_job, &job, free_label_job, &job);
}

// How much each level is above the one before it in the same part.
static SEXP ffi_rises(SEXP levels, SEXP parts) {
  const int32_t count = checked_length(levels);
  const double *level = checked_doubles(levels, count);
  const int32_t *part = checked_integers(parts, count);
  SEXP result = Rf_allocVector(REALSXP, count);
  double *change = REAL(result);
  for (int32_t i = 0; i < count; i++) {
    const bool follows = i > 0 && part[i] == part[i - 1];
    change[i] = follows ? rise(level[i - 1], level[i]) : 0;
  }
  return result;
}

const R_CallMethodDef summary_routines[] = {ROUTINE(token_totals, 3),
                                            ROUTINE(token_labels, 3),
                                            ROUTINE(rises, 2), END_OF_ROUTINES};
