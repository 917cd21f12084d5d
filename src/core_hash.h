// A 64-bit hash for text. It neither allocates nor locks, so a signal handler
// may use it.
#ifndef PROFTREE_CORE_HASH_H
#define PROFTREE_CORE_HASH_H

#include <string.h>

#include "core_base.h"

// Fractional bits of the square roots of 2, 3, 5 and 7.
#define HASH_A UINT64_C(0x6a09e667f3bcc909)
#define HASH_B UINT64_C(0xbb67ae8584caa73b)
#define HASH_C UINT64_C(0x3c6ef372fe94f82b)
#define HASH_D UINT64_C(0xa54ff53a5f1d36f1)

// Both halves of a 128-bit product, folded together.
static inline uint64_t hash_mix(uint64_t a, uint64_t b) {
#ifdef __SIZEOF_INT128__
  const __uint128_t product = (__uint128_t)a * b;
  return (uint64_t)product ^ (uint64_t)(product >> 64);
#else
  const uint64_t high = (a >> 32) * (b >> 32) +
                        (((a >> 32) * (uint32_t)b) >> 32) +
                        (((b >> 32) * (uint32_t)a) >> 32);
  return (a * b) ^ high;
#endif
}

static inline uint64_t load_word(const char *at) {
  uint64_t word = 0;
  memcpy(&word, at, sizeof word);
  return word;
}

static inline uint64_t hash_block(const char *at, uint64_t state) {
  return hash_mix(load_word(at) ^ HASH_B, load_word(at + 8) ^ state);
}

static inline uint64_t hash_short(span text) {
  if (text.size >= 4) {
    uint32_t head = 0;
    uint32_t tail = 0;
    memcpy(&head, text.data, sizeof head);
    memcpy(&tail, text.data + text.size - 4, sizeof tail);
    return (uint64_t)head << 32 | tail;
  }
  uint64_t packed = 0;
  for (size_t i = 0; i < text.size; i++) {
    packed = packed << 8 | (unsigned char)text.data[i];
  }
  return packed;
}

static inline uint64_t hash_text(span text, uint64_t seed) {
  const char *at = text.data;
  uint64_t state = hash_mix(seed ^ HASH_A, text.size ^ HASH_D);
  if (text.size < 8) {
    return hash_mix(hash_mix(hash_short(text) ^ HASH_B, state), HASH_C);
  }
  const char *const end = at + text.size;
  if (end - at > 64) {
    // Independent lanes keep the multiplier busy on long stacks.
    uint64_t second = state ^ HASH_A;
    uint64_t third = state ^ HASH_C;
    uint64_t fourth = state ^ HASH_D;
    for (; end - at > 64; at += 64) {
      state = hash_block(at, state);
      second = hash_block(at + 16, second);
      third = hash_block(at + 32, third);
      fourth = hash_block(at + 48, fourth);
    }
    state = hash_mix(state ^ HASH_A, second ^ HASH_B) ^
            hash_mix(third ^ HASH_C, fourth ^ HASH_D);
  }
  for (; end - at > 16; at += 16) {
    state = hash_block(at, state);
  }
  const char *const last = text.size >= 16 ? end - 16 : at;
  state = hash_mix(load_word(last) ^ HASH_B, load_word(end - 8) ^ state);
  return hash_mix(state, HASH_C);
}

#endif
