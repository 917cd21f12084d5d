// Reads the input as an ELF file. Whatever comes back must lie inside it, and
// an offset must get the same name alone as among others.
//
// Sources: core_base.c core_elf.c
#undef NDEBUG
#include <assert.h>
#include <string.h>

#include "core_elf.h"
#include "core_syntax.h"

enum { OFFSETS = 48 };

static bool lies_inside(span inner, span file) {
  const uintptr_t start = (uintptr_t)inner.data - (uintptr_t)file.data;
  return inner.size == 0 ||
         (start < file.size && inner.size <= file.size - start);
}

// Ascending, close together where a small library has its code, and with both
// extremes.
static void choose_offsets(uint32_t step, uint32_t *offsets) {
  for (uint32_t i = 0; i < OFFSETS - 1; i++) {
    offsets[i] = i * step;
  }
  offsets[OFFSETS - 1] = UINT32_MAX;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const span file = {(const char *)data, size};
  assert(lies_inside(elf_build_id(file), file));
  assert(lies_inside(elf_file_build_id(file), file));

  uint32_t offsets[OFFSETS];
  span names[OFFSETS];
  choose_offsets(24 + (uint32_t)(size % 32), offsets);
  for (size_t i = 0; i < OFFSETS; i++) {
    names[i] = SPAN_OF("");
  }
  elf_name_offsets(file, offsets, OFFSETS, names);
  for (size_t i = 0; i < OFFSETS; i++) {
    assert(lies_inside(names[i], file));
    assert(memchr(names[i].data, '\0', names[i].size) == NULL);
  }

  const size_t chosen = size / 32 % OFFSETS;
  span alone = SPAN_OF("");
  elf_name_offsets(file, &offsets[chosen], 1, &alone);
  assert(span_equals(alone, names[chosen]));
  return 0;
}
