// The call tree as a table: one row for each call path, depth first, with the
// hottest child first. The workers' branch, if any, follows the main one.
#ifndef PROFTREE_CORE_TREE_H
#define PROFTREE_CORE_TREE_H

#include "core_fold.h"

// Rows count from 0.
typedef struct {
  int32_t rows;
  int32_t *parent; // -1 at a root
  int32_t *function;
  int32_t *recursion;
  int32_t *site;      // the hottest call site's frame or 0; null if none has
  int32_t *stack_row; // by stack, or NOT_SAMPLED
} call_tree;

// `tree` starts as all zeros, and needs freeing whatever the result.
status build_call_tree(const profile *source, view_options view,
                       call_tree *tree);
void call_tree_free(call_tree *tree);

#endif
