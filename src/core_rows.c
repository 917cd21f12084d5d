#include "core_rows.h"

enum { SEEN_ONCE = 1, KEPT_BYTES = 16 << 20 };

// Adds a separator and a label to the text, on the side away from the root.
static bool extend_text(path_tree *paths, span label) {
  byte_vector *text = &paths->text;
  const size_t gap = paths->separator != '\0';
  const size_t size = text->size + gap + label.size;
  const size_t room = text->capacity;
  if (!VECTOR_RESERVE(*text, size + 1)) {
    return false;
  }
  char *const end = text->at + text->capacity;
  if (paths->leaf_first && text->capacity > room) {
    memmove(end - text->size, text->at + room - text->size, text->size);
  }
  if (gap > 0) {
    *(paths->leaf_first ? end - text->size - 1 : text->at + text->size) =
        paths->separator;
  }
  memcpy(paths->leaf_first ? end - size : text->at + size - label.size,
         label.data, label.size);
  text->size = size;
  return true;
}

// Neighbouring rows share most of their paths, so only the rest is spelled. Ids
// grow along a path, so of two nodes, the greater is not above the other.
static bool move_to(text_column *column, int32_t node) {
  path_tree *paths = &column->paths;
  size_t kept = paths->steps.size;
  bool ok = true;
  while (ok && (node > 0 || kept > 0)) {
    const int32_t last = kept > 0 ? paths->steps.at[kept - 1].node : 0;
    if (last == node) {
      break;
    }
    if (kept > 0 && last > node) {
      kept--;
    } else {
      ok = VECTOR_PUSH(paths->entered, node);
      node = paths->tree.parent[node - 1];
    }
  }
  paths->steps.size = kept;
  paths->text.size = kept > 0 ? paths->steps.at[kept - 1].size : 0;
  while (ok && paths->entered.size > 0) {
    node = paths->entered.at[--paths->entered.size];
    const int32_t label = paths->label[node - 1];
    ok = (label <= 0 || extend_text(paths, column->labels[label - 1])) &&
         VECTOR_PUSH(paths->steps, ((path_step){node, paths->text.size}));
  }
  return ok;
}

// The root's separator is left out.
static span present_path(const path_tree *paths) {
  const byte_vector *text = &paths->text;
  const size_t gap = paths->separator != '\0';
  const size_t start = paths->leaf_first ? text->capacity - text->size : gap;
  return text->size == 0 ? SPAN_OF("")
                         : (span){text->at + start, text->size - gap};
}

static bool print_path(text_column *column, int32_t node, byte_vector *out) {
  path_tree *paths = &column->paths;
  if (paths->by_node == NULL) {
    paths->by_node = calloc((size_t)paths->tree.nodes + 1, sizeof(kept_path));
  }
  if (paths->by_node == NULL) {
    return false;
  }
  kept_path *known = &paths->by_node[node > 0 ? node : 0];
  if (known->size > 0) {
    return print_text((span){paths->kept.at + known->start, known->size}, out);
  }
  if (!move_to(column, node)) {
    return false;
  }
  const span path = present_path(paths);
  if (known->start == SEEN_ONCE && paths->kept.size + path.size < KEPT_BYTES) {
    *known = (kept_path){(uint32_t)paths->kept.size, (uint32_t)path.size};
    return print_text(path, &paths->kept) && print_text(path, out);
  }
  known->start = SEEN_ONCE;
  return print_text(path, out);
}

bool print_number(int64_t number, byte_vector *out) {
  enum { LONGEST = 20 };
  if (!VECTOR_RESERVE(*out, out->size + LONGEST)) {
    return false;
  }
  char *at = out->at + out->size;
  if (number < 0) {
    *at++ = '-';
  }
  uint64_t rest = (uint64_t)(number < 0 ? -number : number);
  at++;
  for (uint64_t power = 10; power <= rest; power *= 10) {
    at++;
  }
  out->size = (size_t)(at - out->at);
  // Two digits a step halves the chain of divisions.
  for (; rest >= 100; rest /= 100) {
    const unsigned both = (unsigned)(rest % 100);
    *--at = (char)('0' + both % 10);
    *--at = (char)('0' + both / 10);
  }
  *--at = (char)('0' + (unsigned)rest % 10);
  if (rest >= 10) {
    *--at = (char)('0' + (unsigned)rest / 10);
  }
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
  free(column->paths.steps.at);
  free(column->paths.text.at);
  free(column->paths.entered.at);
  free(column->paths.by_node);
  free(column->paths.kept.at);
}
