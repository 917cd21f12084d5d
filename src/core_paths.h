// Passes along the paths of a tree in which a parent is an earlier node or
// none. Every array has an item for each node.
#ifndef PROFTREE_CORE_PATHS_H
#define PROFTREE_CORE_PATHS_H

#include "core_base.h"

typedef struct {
  int32_t nodes;
  const int32_t *parent;
} parent_list;

// Adds to each node's value its ancestors'.
void sum_above(parent_list tree, double *values);

// Adds to each node's value its descendants'. The first node is `first_id`,
// which is 0 in the core's own trees, and any lower id is none.
void sum_below(parent_list tree, int32_t first_id, double *values);

// The innermost flagged node on the way to a node, itself included, or 0.
void find_nearest(parent_list tree, const int32_t *flags, int32_t *result);

// Whether no ancestor has the node's key. The tree must be depth first, and
// `last` all zeros with room for every key, 0 included.
void flag_outermost(parent_list tree, const int32_t *keys, int32_t *last,
                    int32_t *result);

#endif
