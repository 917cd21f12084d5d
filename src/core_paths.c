#include "core_paths.h"

void sum_above(parent_list tree, double *values) {
  for (int32_t i = 0; i < tree.nodes; i++) {
    if (tree.parent[i] > 0) {
      values[i] += values[tree.parent[i] - 1];
    }
  }
}

void sum_below(parent_list tree, int32_t first_id, double *values) {
  for (int32_t i = tree.nodes - 1; i > 0; i--) {
    if (tree.parent[i] >= first_id) {
      values[tree.parent[i] - first_id] += values[i];
    }
  }
}

void find_nearest(parent_list tree, const int32_t *flags, int32_t *result) {
  for (int32_t i = 0; i < tree.nodes; i++) {
    const int32_t parent = tree.parent[i];
    const int32_t inherited = parent > 0 ? result[parent - 1] : 0;
    result[i] = flags[i] > 0 ? i + 1 : inherited;
  }
}

// `result` first holds the last node of each subtree, and `last` that of each
// key's latest outermost node.
void flag_outermost(parent_list tree, const int32_t *keys, int32_t *last,
                    int32_t *result) {
  for (int32_t i = 0; i < tree.nodes; i++) {
    result[i] = i + 1;
  }
  for (int32_t i = tree.nodes - 1; i > 0; i--) {
    const int32_t parent = tree.parent[i];
    if (parent > 0 && result[i] > result[parent - 1]) {
      result[parent - 1] = result[i];
    }
  }
  for (int32_t i = 0; i < tree.nodes; i++) {
    int32_t *end = &last[keys[i] > 0 ? keys[i] : 0];
    const bool is_outermost = i >= *end;
    if (is_outermost) {
      *end = result[i];
    }
    result[i] = is_outermost;
  }
}
