#include "core_rows.h"

// Samples repeat their stacks, so printed paths are kept, up to this much.
enum { CACHE_BYTES = 32 << 20 };

static bool spell_path(text_column *column, int32_t node, byte_vector *out) {
  path_tree *paths = &column->paths;
  id_vector *labels = &paths->on_path;
  bool ok = true;
  for (labels->size = 0; ok && node > 0; node = paths->tree.parent[node - 1]) {
    ok = paths->label[node - 1] <= 0 ||
         VECTOR_PUSH(*labels, paths->label[node - 1]);
  }
  for (size_t i = 0; ok && i < labels->size; i++) {
    const size_t place = paths->leaf_first ? i : labels->size - 1 - i;
    ok = (i == 0 || paths->separator == '\0' ||
          VECTOR_PUSH(*out, paths->separator)) &&
         print_text(column->labels[labels->at[place] - 1], out);
  }
  return ok;
}

static bool print_path(text_column *column, int32_t node, byte_vector *out) {
  path_tree *paths = &column->paths;
  if (paths->uses == NULL) {
    paths->uses = calloc((size_t)paths->tree.nodes + 1, sizeof *paths->uses);
    if (paths->uses == NULL || !VECTOR_PUSH(paths->ends, 0)) {
      return false;
    }
  }
  int32_t *uses = &paths->uses[node > 0 ? node : 0];
  if (*uses > 1) {
    const int32_t *ends = &paths->ends.at[*uses - 2];
    return print_text(
        (span){paths->cache.at + ends[0], (size_t)(ends[1] - ends[0])}, out);
  }
  const size_t start = out->size;
  if (!spell_path(column, node, out)) {
    return false;
  }
  const size_t size = out->size - start;
  if (*uses == 0 || size == 0 || paths->cache.size + size > CACHE_BYTES) {
    *uses = 1;
    return true;
  }
  *uses = (int32_t)paths->ends.size + 1;
  return bytes_append(&paths->cache, (span){out->at + start, size}) &&
         VECTOR_PUSH(paths->ends, (int32_t)paths->cache.size);
}

bool print_number(int64_t number, byte_vector *out) {
  enum { LONGEST = 24 };
  if (!VECTOR_RESERVE(*out, out->size + LONGEST)) {
    return false;
  }
  // With room after the digits, the copy has a fixed size and needs no call.
  char digits[2 * LONGEST] = {0};
  char *const end = digits + LONGEST;
  char *at = end;
  uint64_t rest = (uint64_t)(number < 0 ? -number : number);
  do {
    *--at = (char)('0' + rest % 10);
    rest /= 10;
  } while (rest > 0);
  if (number < 0) {
    *--at = '-';
  }
  memcpy(out->at + out->size, at, LONGEST);
  out->size += (size_t)(end - at);
  return true;
}

static bool print_item(text_column *column, size_t row, byte_vector *out) {
  switch (column->kind) {
  case COLUMN_TEXT:
    return print_text(column->labels[row], out);
  case COLUMN_LOOKUP:
    return column->ids[row] <= 0 ||
           print_text(column->labels[column->ids[row] - 1], out);
  case COLUMN_PATH:
    return print_path(column, column->ids[row], out);
  case COLUMN_INTEGER:
    return column->ids[row] < 0 || print_number(column->ids[row], out);
  default:
    return print_number(whole_number(column->numbers[row]), out);
  }
}

bool print_row(text_column *columns, size_t count, size_t row,
               byte_vector *out) {
  bool ok = true;
  for (size_t i = 0; ok && i < count; i++) {
    ok = print_item(&columns[i], columns[i].is_constant ? 0 : row, out);
  }
  return ok;
}

void text_column_free(text_column *column) {
  free(column->paths.uses);
  free(column->paths.ends.at);
  free(column->paths.cache.at);
  free(column->paths.on_path.at);
}
