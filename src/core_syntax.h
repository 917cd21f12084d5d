// The small pieces of an Rprof log's grammar. Nothing here allocates or locks,
// so a signal handler may use it.
#ifndef PROFTREE_CORE_SYNTAX_H
#define PROFTREE_CORE_SYNTAX_H

#include <string.h>

#include "core_hash.h"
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

static inline span without_bom(span text) {
  (void)take_literal(&text, SPAN_OF("\xEF\xBB\xBF"));
  return text;
}

// How many digits, up to 8, start the 8 bytes at `at`; `value` is their number.
static inline size_t leading_digits(const char *at, uint64_t *value) {
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
  const uint64_t each_byte = UINT64_C(0x0101010101010101);
  uint64_t word = load_word(at) ^ (each_byte * '0');
  const uint64_t others = (word | (word + each_byte * 6)) & (each_byte * 0xF0);
  const size_t digits = others == 0 ? 8 : (size_t)__builtin_ctzll(others) / 8;
  if (digits > 0) {
    // Neighbours join into numbers of 2, then 4, then 8 digits.
    word <<= 8 * (8 - digits);
    word = (word * 10 + (word >> 8)) & UINT64_C(0x00FF00FF00FF00FF);
    word = (word * 100 + (word >> 16)) & UINT64_C(0x0000FFFF0000FFFF);
    *value = (word * 10000 + (word >> 32)) & UINT64_C(0xFFFFFFFF);
  }
  return digits;
#else
  (void)at;
  (void)value;
  return 0;
#endif
}

static inline bool take_number(span *text, uint64_t *number) {
  uint64_t value = 0;
  size_t digits = text->size < 8 ? 0 : leading_digits(text->data, &value);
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
