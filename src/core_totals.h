// Totals by function, by call or by line. Each stack node may carry a key; a
// sample counts once toward every key on its path, however often the key
// recurs, and its `self` time goes to the innermost key.
#ifndef PROFTREE_CORE_TOTALS_H
#define PROFTREE_CORE_TOTALS_H

#include "core_measures.h"

// A tree whose nodes count from 0, parents first.
typedef struct {
  int32_t nodes;
  const int32_t *parent; // -1 at a root
  const int32_t *key;    // 1 to `keys`, or none
  int32_t keys;
  const int32_t *stack_node; // by stack of the profile
} keyed_tree;

// Fills the zeroed columns of `totals`, which have one row for each key.
status total_by_key(const profile *source, bool real_time, double scale,
                    keyed_tree tree, measure_table *totals);

#endif
