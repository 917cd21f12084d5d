#include "core_rows.h"

#include <string.h>

// Samples repeat their stacks, so printed paths are kept, up to this much.
enum { CACHE_BYTES = 32 << 20 };

// A size counts a separator for every label, which is one too many.
void measure_paths(text_column *column) {
  path_tree *paths = &column->paths;
  for (int32_t i = 0; i < paths->nodes; i++) {
    const int32_t parent = paths->parent[i];
    size_t size = parent > 0 ? paths->entries[parent - 1].size : 0;
    if (paths->label[i] > 0) {
      size += column->labels[paths->label[i] - 1].size + paths->separator.size;
    }
    paths->entries[i] = (path_entry){size, 0};
  }
}

static void fill_path(const text_column *column, int32_t node, char *start) {
  const path_tree *paths = &column->paths;
  const span separator = paths->separator;
  const size_t size = paths->entries[node - 1].size;
  for (size_t done = 0; node > 0; node = paths->parent[node - 1]) {
    if (paths->label[node - 1] > 0) {
      const span label = column->labels[paths->label[node - 1] - 1];
      const size_t step = label.size + separator.size;
      char *at = start + (paths->leaf_first ? done : size - done - step);
      memcpy(at, label.data, label.size);
      for (size_t i = 0; i < separator.size; i++) {
        at[label.size + i] = separator.data[i];
      }
      done += step;
    }
  }
}

static bool print_path(text_column *column, int32_t node, byte_vector *out) {
  path_tree *paths = &column->paths;
  if (node <= 0 || paths->entries[node - 1].size == 0) {
    return true;
  }
  path_entry *entry = &paths->entries[node - 1];
  const size_t size = entry->size - paths->separator.size;
  if (entry->offset != 0) {
    return bytes_append(out, (span){paths->cache.at + entry->offset - 1, size});
  }
  if (!VECTOR_RESERVE(*out, out->size + entry->size)) {
    return false;
  }
  const span path = {out->at + out->size, size};
  fill_path(column, node, out->at + out->size);
  out->size += size;
  const size_t offset = paths->cache.size;
  if (offset + size < CACHE_BYTES && bytes_append(&paths->cache, path)) {
    entry->offset = offset + 1;
  }
  return true;
}

static bool print_number(int64_t number, byte_vector *out) {
  char digits[24];
  char *const end = digits + sizeof digits;
  char *at = end;
  uint64_t rest = (uint64_t)(number < 0 ? -number : number);
  do {
    *--at = (char)('0' + rest % 10);
    rest /= 10;
  } while (rest > 0);
  if (number < 0) {
    *--at = '-';
  }
  return bytes_append(out, (span){at, (size_t)(end - at)});
}

static bool print_item(text_column *column, size_t row, byte_vector *out) {
  switch (column->kind) {
  case COLUMN_TEXT:
    return bytes_append(out, column->labels[row]);
  case COLUMN_LOOKUP:
    return column->ids[row] <= 0 ||
           bytes_append(out, column->labels[column->ids[row] - 1]);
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
