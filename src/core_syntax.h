// The small pieces of an Rprof log's grammar. Nothing here allocates or locks,
// so a signal handler may use it.
#ifndef PROFTREE_CORE_SYNTAX_H
#define PROFTREE_CORE_SYNTAX_H

#include <string.h>

#include "core_base.h"
#include "core_heap.h"

typedef struct {
  double interval; // seconds
  bool memory;
  bool gc;
  bool lines;
} log_header;

static inline span span_after(span text, size_t skipped) {
  return (span){text.data + skipped, text.size - skipped};
}

static inline bool span_equals(span a, span b) {
  return a.size == b.size && memcmp(a.data, b.data, a.size) == 0;
}

static inline bool span_has(span text, char byte) {
  return memchr(text.data, byte, text.size) != NULL;
}

// Each take_ function moves `text` past what it matched, or returns false and
// leaves it alone.

static inline bool take_literal(span *text, span literal) {
  if (text->size < literal.size ||
      memcmp(text->data, literal.data, literal.size) != 0) {
    return false;
  }
  *text = span_after(*text, literal.size);
  return true;
}

static inline bool take_number(span *text, uint64_t *number) {
  uint64_t value = 0;
  size_t digits = 0;
  for (; digits < text->size && digits < 19; digits++) {
    const unsigned digit = (unsigned char)text->data[digits] - (unsigned)'0';
    if (digit > 9) {
      break;
    }
    value = value * 10 + digit;
  }
  *number = value;
  *text = span_after(*text, digits);
  return digits > 0;
}

// `:small:large:nodes:dups:`
bool take_levels(span *text, heap_levels *levels);

// `file#line`, and the space after it unless the text ends there.
bool take_reference(span *text, int32_t *file, int32_t *line);

// `#File number: `, which leaves the path.
bool take_file_number(span *text, int32_t *number);

bool take_header(span *text, log_header *header);

// Whether R 4.2 or earlier stopped writing this sample before its root.
bool is_truncated(span line);

#endif
