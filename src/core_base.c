#include "core_base.h"

#include <string.h>

bool vector_grow(void *items, size_t *capacity, size_t needed,
                 size_t item_size) {
  size_t grown = *capacity < 64 ? 64 : *capacity * 2;
  if (grown < needed) {
    grown = needed;
  }
  // Positions become R integers.
  if (needed > INT32_MAX || grown > SIZE_MAX / item_size) {
    return false;
  }
  void *memory = NULL;
  memcpy(&memory, items, sizeof memory);
  memory = realloc(memory, grown * item_size);
  if (memory == NULL) {
    return false;
  }
  memcpy(items, &memory, sizeof memory);
  *capacity = grown;
  return true;
}

bool bytes_append(byte_vector *bytes, span more) {
  // The spare byte keeps `at` from being null after an empty append.
  if (!VECTOR_RESERVE(*bytes, bytes->size + more.size + 1)) {
    return false;
  }
  if (more.size > 0) {
    memcpy(bytes->at + bytes->size, more.data, more.size);
  }
  bytes->size += more.size;
  return true;
}
