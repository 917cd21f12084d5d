// The streaming parser for Rprof logs. Feed it bytes in pieces of any size.
#ifndef PROFTREE_CORE_LOG_H
#define PROFTREE_CORE_LOG_H

#include "core_syntax.h"
#include "core_tokenizer.h"

// A header and the samples under it.
typedef struct {
  log_header header;
  size_t first_sample;
  size_t first_level; // where its heap levels start, if it has any
} log_section;

// How far one file has been read.
typedef struct {
  int64_t line;
  int64_t damaged;
  int64_t first_damaged;
  bool has_header;
  bool is_padded;      // an editor added spaces to the header, so to all lines
  bool has_quotes;     // so a line without any is damage, not an old log
  int64_t first_bare;  // the line of the section's first unquoted sample
  size_t bare_samples; // and how many it has
  int64_t open_lines;  // how many lines `open` holds
  int32_t path_number; // of the file that the last line defined, or 0
  bool is_unfinished;  // the last line had no end
} log_progress;

typedef struct {
  store store;
  tokenizer tokenizer;
  VECTOR(log_section) sections;
  id_vector stacks; // one for each sample
  VECTOR(heap_levels) levels;
  log_progress progress;
  byte_vector partial; // the start of a line that the next piece ends
  byte_vector open;    // a sample that a line break inside a name split
  byte_vector path;
  pair_table marked; // truncated stacks,
  id_vector marks;   // and each one under its marker
} log_parser;

void log_parser_init(log_parser *self);

// Each file goes between one log_begin() and one log_end().
void log_begin(log_parser *self);
status log_feed(log_parser *self, span piece);
status log_end(log_parser *self);

void log_parser_free(log_parser *self);

#endif
