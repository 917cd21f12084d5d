// Folds a profile's raw stacks into the call tree that a view shows.
#ifndef PROFTREE_CORE_FOLD_H
#define PROFTREE_CORE_FOLD_H

#include "core_intern.h"
#include "core_profile.h"

enum { NOT_SAMPLED = -1 };

// Node 0 is the root. Some nodes are only steps on the way to a collapsed
// path, and no sample lies under them.
typedef struct {
  pair_table nodes;      // (parent, function)
  int32_t *recursion;    // by node: its greatest depth of recursion, if above 0
  int32_t root_function; // 0 unless the view is rooted
  int32_t workers;       // the node that tops the workers' branch, or 0
  int32_t *stack_node;   // by stack: its node, or NOT_SAMPLED
  int32_t *stack_site;   // by stack: the frame that called into its node, or 0
  bool has_sites;
} folded_tree;

// `tree` starts as all zeros, and needs freeing whatever the result.
status fold_stacks(const profile *source, view_options view, folded_tree *tree);
void folded_tree_free(folded_tree *tree);

static inline int32_t node_count(const folded_tree *tree) {
  return pair_count(&tree->nodes) + 1;
}

static inline int32_t node_function(const folded_tree *tree, int32_t node) {
  return node == 0 ? tree->root_function : pair_at(&tree->nodes, node).second;
}

// The root and the top of the workers' branch have none: -1.
static inline int32_t node_parent(const folded_tree *tree, int32_t node) {
  return node == 0 || node == tree->workers ? -1
                                            : pair_at(&tree->nodes, node).first;
}

#endif
