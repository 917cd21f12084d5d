#include "core_pack.h"

#include <math.h>

enum { LONGEST_RUN_BYTES = 20 };

static void write_groups(byte_vector *bytes, uint64_t value) {
  for (; value >= 0x80; value >>= 7) {
    bytes->at[bytes->size++] = (char)(0x80 | (value & 0x7f));
  }
  bytes->at[bytes->size++] = (char)value;
}

bool pack_finish(packer *self) {
  self->failed |=
      !VECTOR_RESERVE(self->bytes, self->bytes.size + LONGEST_RUN_BYTES);
  if (self->count > 0 && !self->failed) {
    write_groups(&self->bytes, self->token | (self->count > 1));
    if (self->count > 1) {
      write_groups(&self->bytes, self->count);
    }
  }
  self->count = 0;
  return !self->failed;
}

void pack_number(packer *self, double value) {
  const double rounded = fabs(value) + 0.5;
  const uint64_t size = rounded < 0x1p62 ? (uint64_t)rounded : 0;
  const uint64_t token = size << 2 | (value < 0 && size > 0 ? 2U : 0U);
  if (token != self->token) {
    (void)pack_finish(self);
    self->token = token;
  }
  self->count++;
}

void pack_integers(packer *self, const int32_t *values, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (i > 0 && values[i] == values[i - 1]) {
      self->count++;
    } else {
      pack_number(self, values[i] == INT32_MIN ? 0 : values[i]);
    }
  }
}

void pack_text(packer *self, span text) {
  self->failed |=
      !bytes_append(&self->bytes, text) || !VECTOR_PUSH(self->bytes, '\0');
}

void write_bits(const int32_t *ids, size_t count, int width, uint8_t *bytes) {
  uint64_t pending = 0;
  int bits = 0;
  for (size_t i = 0; i < count; i++) {
    pending |= (uint64_t)(uint32_t)ids[i] << bits;
    for (bits += width; bits >= 8; bits -= 8, pending >>= 8) {
      *bytes++ = (uint8_t)pending;
    }
  }
  if (bits > 0) {
    *bytes = (uint8_t)pending;
  }
}

void write_base64(const uint8_t *bytes, size_t size, char *text) {
  static const char digits[] =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=";
  enum { PADDING = 64 };
  for (size_t i = 0; i < size; i += 3) {
    const size_t left = size - i;
    const uint32_t group = (uint32_t)bytes[i] << 16 |
                           (left > 1 ? (uint32_t)bytes[i + 1] << 8 : 0) |
                           (left > 2 ? bytes[i + 2] : 0U);
    *text++ = digits[group >> 18];
    *text++ = digits[group >> 12 & 63];
    *text++ = digits[left > 1 ? group >> 6 & 63 : PADDING];
    *text++ = digits[left > 2 ? group & 63 : PADDING];
  }
}
