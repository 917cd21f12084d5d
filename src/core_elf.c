#include "core_elf.h"

#include "core_syntax.h"

enum {
  FILE_HEADER_BYTES = 64,
  SECTION_BYTES = 64,
  SYMBOL_BYTES = 24,
  NOTE_HEADER_BYTES = 12,
  SECTION_SYMBOLS = 2,
  SECTION_NOTE = 7,
  SECTION_DYNAMIC_SYMBOLS = 11,
  SYMBOL_FUNCTION = 2,
  SYMBOL_INDIRECT_FUNCTION = 10,
  NOTE_BUILD_ID = 3,
  LONGEST_NAME = 16384,
  // A sound file has two; more would let a damaged one take very long.
  MOST_SYMBOL_TABLES = 2
};

// Empty unless all of it lies inside `whole`.
static span part(span whole, uint64_t offset, uint64_t size) {
  if (offset > whole.size || size > whole.size - offset) {
    return SPAN_OF("");
  }
  return (span){whole.data + offset, (size_t)size};
}

// 0 if it lies outside.
static uint64_t field(span whole, uint64_t offset, size_t size) {
  const span bytes = part(whole, offset, size);
  uint64_t value = 0;
  for (size_t i = bytes.size; i-- > 0;) {
    value = value << 8 | (unsigned char)bytes.data[i];
  }
  return value;
}

typedef struct {
  uint64_t type;
  uint64_t link;
  span bytes;
} section;

static uint64_t section_count(span file) {
  span rest = part(file, 0, FILE_HEADER_BYTES);
  return take_literal(&rest, SPAN_OF("\177ELF\2\1")) ? field(file, 60, 2) : 0;
}

static section section_at(span file, uint64_t index) {
  const span table =
      part(file, field(file, 40, 8), section_count(file) * SECTION_BYTES);
  const span header = part(table, index * SECTION_BYTES, SECTION_BYTES);
  return (section){field(header, 4, 4), field(header, 40, 4),
                   part(file, field(header, 24, 8), field(header, 32, 8))};
}

static uint64_t padded(uint64_t size) {
  return (size + 3) & ~UINT64_C(3);
}

span elf_build_id(span notes) {
  // It is among the first few.
  for (uint64_t at = 0, seen = 0; at < notes.size && seen < 16; seen++) {
    const uint64_t name_size = field(notes, at, 4);
    const uint64_t size = field(notes, at + 4, 4);
    const uint64_t start = at + NOTE_HEADER_BYTES + padded(name_size);
    if (field(notes, at + 8, 4) == NOTE_BUILD_ID &&
        span_equals(part(notes, at + NOTE_HEADER_BYTES, name_size),
                    SPAN_OF("GNU\0"))) {
      return part(notes, start, size);
    }
    at = start + padded(size);
  }
  return SPAN_OF("");
}

span elf_file_build_id(span file) {
  span id = SPAN_OF("");
  for (uint64_t i = 0; i < section_count(file) && id.size == 0; i++) {
    const section notes = section_at(file, i);
    id = notes.type == SECTION_NOTE ? elf_build_id(notes.bytes) : id;
  }
  return id;
}

static span string_in(span strings, uint64_t offset) {
  const span rest = part(strings, offset, strings.size - offset);
  const char *end = memchr(rest.data, '\0',
                           rest.size < LONGEST_NAME ? rest.size : LONGEST_NAME);
  return (span){rest.data, end == NULL ? 0 : (size_t)(end - rest.data)};
}

static size_t first_at_least(const uint32_t *offsets, size_t count,
                             uint64_t offset) {
  size_t low = 0;
  for (size_t high = count; low < high;) {
    const size_t middle = low + (high - low) / 2;
    if (offsets[middle] < offset) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

// Of several names for one function, the public one is the plainest.
static bool is_plainer(span name, span than) {
  if (than.size == 0 || (name.data[0] == '_') != (than.data[0] == '_')) {
    return than.size == 0 || name.data[0] != '_';
  }
  return name.size < than.size;
}

static void name_from_table(span symbols, span strings, const uint32_t *offsets,
                            size_t count, span *names) {
  for (size_t at = 0; at + SYMBOL_BYTES <= symbols.size; at += SYMBOL_BYTES) {
    const uint64_t type = field(symbols, at + 4, 1) & 0xF;
    const bool is_defined = field(symbols, at + 6, 2) != 0;
    if (!is_defined ||
        (type != SYMBOL_FUNCTION && type != SYMBOL_INDIRECT_FUNCTION)) {
      continue;
    }
    const uint64_t start = field(symbols, at + 8, 8);
    // Assembly may not give a size, and then only its first byte is sure.
    const uint64_t size = field(symbols, at + 16, 8);
    for (size_t i = first_at_least(offsets, count, start);
         i < count && (offsets[i] == start || offsets[i] - start < size); i++) {
      const span name = string_in(strings, field(symbols, at, 4));
      if (name.size > 0 && is_plainer(name, names[i])) {
        names[i] = name;
      }
    }
  }
}

void elf_name_offsets(span file, const uint32_t *offsets, size_t count,
                      span *names) {
  int tables = 0;
  for (uint64_t i = 0; i < section_count(file) && tables < MOST_SYMBOL_TABLES;
       i++) {
    const section table = section_at(file, i);
    if (table.type == SECTION_SYMBOLS ||
        table.type == SECTION_DYNAMIC_SYMBOLS) {
      name_from_table(table.bytes, section_at(file, table.link).bytes, offsets,
                      count, names);
      tables++;
    }
  }
}
