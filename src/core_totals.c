#include "core_totals.h"

#include "core_paths.h"

// Sets `outermost[node]` to the node's key where no ancestor has the same one.
static bool find_outermost(keyed_tree tree, int32_t *outermost) {
  const size_t nodes = (size_t)tree.nodes;
  int32_t *size = calloc(nodes, sizeof *size);
  int32_t *next = calloc(nodes, sizeof *next);
  int32_t *order = calloc(nodes, sizeof *order);
  int32_t *covered_to = calloc((size_t)tree.keys + 1, sizeof *covered_to);
  const bool ok =
      size != NULL && next != NULL && order != NULL && covered_to != NULL;
  for (int32_t node = tree.nodes - 1; ok && node >= 0; node--) {
    size[node]++;
    if (tree.parent[node] >= 0) {
      size[tree.parent[node]] += size[node];
    }
  }
  // In depth-first order a subtree is one stretch of positions.
  int32_t next_root = 0;
  for (int32_t node = 0; ok && node < tree.nodes; node++) {
    int32_t *free_position =
        tree.parent[node] < 0 ? &next_root : &next[tree.parent[node]];
    order[*free_position] = node;
    next[node] = *free_position + 1;
    *free_position += size[node];
  }
  for (int32_t position = 0; ok && position < tree.nodes; position++) {
    const int32_t node = order[position];
    const int32_t key = tree.key[node];
    if (key > 0 && position >= covered_to[key]) {
      covered_to[key] = position + size[node];
      outermost[node] = key;
    }
  }
  free(size);
  free(next);
  free(order);
  free(covered_to);
  return ok;
}

// Leaves `by_node` as zeros, for the next measure.
static void add_total(keyed_tree tree, const int32_t *outermost,
                      double *by_node, double *by_key) {
  sum_below((parent_list){tree.nodes, tree.parent}, 0, by_node);
  for (int32_t node = 0; node < tree.nodes; node++) {
    if (outermost[node] > 0) {
      by_key[outermost[node] - 1] += by_node[node];
    }
    by_node[node] = 0;
  }
}

// `innermost` is room for the innermost key at or above each node.
static void add_self(keyed_tree tree, int32_t *innermost, double *by_node,
                     double *by_key) {
  for (int32_t node = 0; node < tree.nodes; node++) {
    const int32_t parent = tree.parent[node];
    const int32_t inherited = parent < 0 ? 0 : innermost[parent];
    innermost[node] = tree.key[node] > 0 ? tree.key[node] : inherited;
    if (innermost[node] > 0) {
      by_key[innermost[node] - 1] += by_node[node];
    }
  }
}

status total_by_key(const profile *source, bool real_time, double scale,
                    keyed_tree tree, measure_table *totals) {
  if (tree.keys == 0) {
    return STATUS_OK;
  }
  int32_t *keys = calloc((size_t)tree.nodes, sizeof *keys);
  bool ok = keys != NULL && find_outermost(tree, keys);
  double *by_node = calloc((size_t)tree.nodes, sizeof *by_node);
  ok = ok && by_node != NULL;
  for (int which = 0; ok && which < MEASURE_COUNT; which++) {
    if (totals->column[which] != NULL && which != MEASURE_SELF) {
      measure_table one = {0};
      one.column[which] = by_node;
      add_samples(source, real_time, scale, tree.stack_node, &one);
      add_total(tree, keys, by_node, totals->column[which]);
    }
  }
  if (ok && totals->column[MEASURE_SELF] != NULL) {
    measure_table self = {.column[MEASURE_SELF] = by_node};
    add_samples(source, real_time, scale, tree.stack_node, &self);
    add_self(tree, keys, by_node, totals->column[MEASURE_SELF]);
  }
  free(by_node);
  free(keys);
  return ok ? STATUS_OK : STATUS_NO_MEMORY;
}
