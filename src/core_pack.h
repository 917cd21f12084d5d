// Writes the columns that the viewer reads; columns.js is the other half.
//
// A number is a token in groups of 7 bits, lowest first. The token's lowest bit
// says that a count of repeats follows, the next is the sign, and the rest is
// the size of the number, rounded. NaN is written as 0.
#ifndef PROFTREE_CORE_PACK_H
#define PROFTREE_CORE_PACK_H

#include "core_base.h"

// All zeros is an empty one. After `failed` is set, nothing more is written.
typedef struct {
  byte_vector bytes;
  uint64_t token; // of the run of equal numbers that is not yet written
  uint64_t count;
  bool failed;
} packer;

void pack_number(packer *self, double value);
// R's NA is written as 0.
void pack_integers(packer *self, const int32_t *values, size_t count);
// Ends the text with a zero byte.
void pack_text(packer *self, span text);
// Writes what is pending, and returns whether all went well.
bool pack_finish(packer *self);

// Ids with no pattern take less room in `width` bits each, lowest bit first.
static inline size_t bits_size(size_t count, int width) {
  return (count * (size_t)width + 7) / 8;
}

void write_bits(const int32_t *ids, size_t count, int width, uint8_t *bytes);

static inline size_t base64_size(size_t size) {
  return (size + 2) / 3 * 4;
}

void write_base64(const uint8_t *bytes, size_t size, char *text);

#endif
