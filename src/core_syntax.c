#include "core_syntax.h"

enum {
  VECTOR_CELL_BYTES = 8,
  // R adds no frame once a line is this long, and cuts names near 500 bytes.
  TRUNCATION_BYTES = 10000,
  LONGEST_TRUNCATED_BYTES = 10510
};

bool take_levels(span *text, heap_levels *levels) {
  span rest = *text;
  uint64_t fields[4];
  if (!take_literal(&rest, SPAN_OF(":"))) {
    return false;
  }
  for (size_t i = 0; i < COUNT_OF(fields); i++) {
    if (!take_number(&rest, &fields[i]) || !take_literal(&rest, SPAN_OF(":"))) {
      return false;
    }
  }
  *levels = (heap_levels){(double)fields[0] * VECTOR_CELL_BYTES,
                          (double)fields[1] * VECTOR_CELL_BYTES,
                          (double)fields[2], (double)fields[3]};
  *text = rest;
  return true;
}

static bool take_id(span *text, int32_t *id) {
  uint64_t number = 0;
  if (!take_number(text, &number) || number > INT32_MAX) {
    return false;
  }
  *id = (int32_t)number;
  return true;
}

bool take_reference(span *text, int32_t *file, int32_t *line) {
  span rest = *text;
  if (!take_id(&rest, file) || !take_literal(&rest, SPAN_OF("#")) ||
      !take_id(&rest, line) ||
      !(rest.size == 0 || take_literal(&rest, SPAN_OF(" ")))) {
    return false;
  }
  *text = rest;
  return true;
}

bool take_file_number(span *text, int32_t *number) {
  span rest = *text;
  int32_t id = 0;
  if (!take_literal(&rest, SPAN_OF("#File ")) || !take_id(&rest, &id) ||
      id == 0 || !take_literal(&rest, SPAN_OF(":"))) {
    return false;
  }
  *number = id;
  // An editor strips this space when the path is empty.
  (void)take_literal(&rest, SPAN_OF(" "));
  *text = rest;
  return true;
}

bool take_header(span *text, log_header *header) {
  span rest = *text;
  uint64_t microseconds = 0;
  header->memory = take_literal(&rest, SPAN_OF("memory profiling: "));
  header->gc = take_literal(&rest, SPAN_OF("GC profiling: "));
  header->lines = take_literal(&rest, SPAN_OF("line profiling: "));
  if (!take_literal(&rest, SPAN_OF("sample.interval=")) ||
      !take_number(&rest, &microseconds) || microseconds == 0) {
    return false;
  }
  header->interval = (double)microseconds / 1e6;
  *text = rest;
  return true;
}

bool is_truncated(span line) {
  if (line.size < TRUNCATION_BYTES - 1 || line.size > LONGEST_TRUNCATED_BYTES) {
    return false;
  }
  // A writer that began another name past the limit has no such limit.
  for (size_t i = TRUNCATION_BYTES; i + 1 < line.size; i++) {
    if (line.data[i] == '"' && line.data[i - 1] == ' ') {
      return false;
    }
  }
  return line.size >= TRUNCATION_BYTES || line.data[line.size - 1] != ' ';
}
