// Prints columns side by side, with nothing between them. Every text export is
// made of such rows; R chooses the words, and this does the bulk.
#ifndef PROFTREE_CORE_ROWS_H
#define PROFTREE_CORE_ROWS_H

#include <string.h>

#include "core_paths.h"

typedef struct {
  int32_t node;
  size_t size; // of the text up to here
} path_step;

typedef struct {
  uint32_t start; // in `kept`
  uint32_t size;  // 0 until it is there
} kept_path;

// A tree whose nodes print as the labels on the way to them.
typedef struct {
  parent_list tree;
  const int32_t *label; // none for a node that is left out
  char separator;       // or '\0'
  bool leaf_first;
  // The path that was last printed. These start as zeros.
  VECTOR(path_step) steps; // from the root down
  byte_vector text;        // at the start of its room, or the end if leaf first
  id_vector entered;       // the nodes that the next path adds
  // The texts of nodes that came up more than once. These too start as zeros.
  kept_path *by_node;
  byte_vector kept;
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

void text_column_free(text_column *column);

// Each of these returns false if memory ran out.
bool print_row(text_column *columns, size_t count, size_t row,
               byte_vector *out);
bool print_number(int64_t number, byte_vector *out);

// As bytes_append(), but inline: there are millions of short texts.
static inline bool print_text(span text, byte_vector *out) {
  if (!VECTOR_RESERVE(*out, out->size + text.size + 1)) {
    return false;
  }
  memcpy(out->at + out->size, text.data, text.size);
  out->size += text.size;
  return true;
}

// The nearest whole number that fits; 0 for NaN.
static inline int64_t whole_number(double value) {
  const double limit = 9e18;
  if (value > 0) {
    return (int64_t)(value < limit ? value + 0.5 : limit);
  }
  return value < 0 ? (int64_t)(value > -limit ? value - 0.5 : -limit) : 0;
}

#endif
