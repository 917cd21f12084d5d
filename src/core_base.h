// What the whole core shares. The core includes no R header and never jumps:
// it returns status codes, and the r_ layer turns them into conditions.
//
// Ids start at 1, as in R, so that tables cross the boundary unchanged. An id
// of 0 or less (R's NA included) means "none"; stack 0 is the root.
#ifndef PROFTREE_CORE_BASE_H
#define PROFTREE_CORE_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

typedef enum {
  STATUS_OK,
  STATUS_NO_MEMORY,
  STATUS_NOT_A_LOG,
  STATUS_EMPTY,
  STATUS_UTF16,
  STATUS_CR_ENDINGS,
  STATUS_LINE_TOO_LONG,
  STATUS_TOO_DEEP,
  STATUS_TOO_MANY_NAMES,
  STATUS_MALFORMED
} status;

// Bytes that someone else owns, with no terminator.
typedef struct {
  const char *data;
  size_t size;
} span;

#define SPAN_OF(literal) ((span){(literal), sizeof(literal) - 1})
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// A growable array. All zeros is an empty one.
#define VECTOR(type)                                                           \
  struct {                                                                     \
    type *at;                                                                  \
    size_t size;                                                               \
    size_t capacity;                                                           \
  }

typedef VECTOR(char) byte_vector;
typedef VECTOR(int32_t) id_vector;
typedef VECTOR(double) double_vector;

// `items` is the address of the array's pointer. On failure nothing changes.
bool vector_grow(void *items, size_t *capacity, size_t needed,
                 size_t item_size);

#define VECTOR_RESERVE(vector, needed)                                         \
  ((needed) <= (vector).capacity ||                                            \
   vector_grow(&(vector).at, &(vector).capacity, (needed),                     \
               sizeof(*(vector).at)))

#define VECTOR_PUSH(vector, item)                                              \
  (VECTOR_RESERVE(vector, (vector).size + 1) &&                                \
   ((vector).at[(vector).size] = (item), (vector).size++, true))

bool bytes_append(byte_vector *bytes, span more);

static inline span bytes_span(const byte_vector *bytes) {
  return (span){bytes->at, bytes->size};
}

#endif
