// Prints columns side by side, with nothing between them. Every text export is
// made of such rows; R chooses the words, and this does the bulk.
#ifndef PROFTREE_CORE_ROWS_H
#define PROFTREE_CORE_ROWS_H

#include "core_base.h"

// Where a node's path is in its column's cache.
typedef struct {
  size_t size;
  size_t offset; // plus 1, or 0 if it is not there
} path_entry;

// A tree whose nodes print as the labels on the way to them.
typedef struct {
  int32_t nodes;
  const int32_t *parent; // an earlier node, or none
  const int32_t *label;  // none for a node that is left out
  span separator;
  bool leaf_first;
  path_entry *entries; // by node; the caller's memory
  byte_vector cache;   // the caller frees it
} path_tree;

typedef enum {
  COLUMN_TEXT,    // labels[row]
  COLUMN_LOOKUP,  // labels[ids[row] - 1], or nothing
  COLUMN_PATH,    // the path to node ids[row]
  COLUMN_INTEGER, // ids[row], or nothing if negative
  COLUMN_DOUBLE   // numbers[row], rounded
} column_kind;

typedef struct {
  column_kind kind;
  bool is_constant; // its one item serves every row
  const span *labels;
  const int32_t *ids;
  const double *numbers;
  path_tree paths;
} text_column;

// Call this once before printing a column of paths.
void measure_paths(text_column *column);

// Returns false if memory ran out.
bool print_row(text_column *columns, size_t count, size_t row,
               byte_vector *out);

// The nearest whole number that fits; 0 for NaN.
static inline int64_t whole_number(double value) {
  const double limit = 9e18;
  if (value > 0) {
    return (int64_t)(value < limit ? value + 0.5 : limit);
  }
  return value < 0 ? (int64_t)(value > -limit ? value - 0.5 : -limit) : 0;
}

#endif
