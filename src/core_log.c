#include "core_log.h"

// A name with more line breaks than this is taken for damage.
enum { MAX_OPEN_LINES = 64 };

void log_parser_init(log_parser *self) {
  *self = (log_parser){0};
  self->tokenizer.store = &self->store;
}

void log_begin(log_parser *self) {
  self->progress = (log_progress){0};
  self->partial.size = 0;
}

static void require_memory(log_parser *self, bool obtained) {
  if (!obtained) {
    store_fail(&self->store, STATUS_NO_MEMORY);
  }
}

static void count_damage(log_progress *progress, int64_t first, int64_t lines) {
  if (progress->damaged == 0 || first < progress->first_damaged) {
    progress->first_damaged = first;
  }
  progress->damaged += lines;
}

// Gives up on a split sample, whose lines end before line `next`.
static void abandon_open(log_progress *progress, int64_t next) {
  if (progress->open_lines > 0) {
    count_damage(progress, next - progress->open_lines, 1);
    progress->open_lines = 0;
  }
}

static int32_t mark_truncated(log_parser *self, int32_t stack) {
  const int32_t id = pair_intern(&self->marked, stack, 0);
  if ((size_t)id > self->marks.size) {
    const int32_t marker =
        store_push_name(&self->store, 0, SPAN_OF(DEEP_STACK_NAME));
    const int32_t marked = store_graft(&self->store, stack, 0, marker);
    require_memory(self, VECTOR_PUSH(self->marks, marked));
  }
  require_memory(self, id != 0);
  return self->store.failure == STATUS_OK ? self->marks.at[id - 1] : 0;
}

// Once quotes turn up, the unquoted lines before them were damage.
static void withdraw_bare_samples(log_parser *self, bool memory) {
  log_progress *progress = &self->progress;
  count_damage(progress, progress->first_bare, (int64_t)progress->bare_samples);
  self->stacks.size -= progress->bare_samples;
  self->levels.size -= memory ? progress->bare_samples : 0;
  progress->bare_samples = 0;
}

static bool is_blank(span line) {
  for (size_t i = 0; i < line.size; i++) {
    if (line.data[i] != ' ' && line.data[i] != '\t') {
      return false;
    }
  }
  return true;
}

// Adds the line as a sample and returns its stack, or says why it is none.
static int32_t add_sample(log_parser *self, span line) {
  log_progress *progress = &self->progress;
  const log_header *header = &self->sections.at[self->sections.size - 1].header;
  heap_levels levels = {0};
  span text = line;
  if (header->memory != take_levels(&text, &levels)) {
    return STACK_DAMAGED;
  }
  int32_t stack = is_blank(text) ? 0 : tokenize(&self->tokenizer, text);
  if (stack > 0) {
    progress->has_quotes = true;
    if (progress->bare_samples > 0) {
      withdraw_bare_samples(self, header->memory);
    }
    stack = is_truncated(line) ? mark_truncated(self, stack) : stack;
  } else if (stack == STACK_DAMAGED && !progress->has_quotes && !header->gc &&
             !header->lines) {
    stack = tokenize_unquoted(&self->tokenizer, text);
    if (stack >= 0 && progress->bare_samples++ == 0) {
      progress->first_bare = progress->line;
    }
  } else if (stack == 0 && progress->bare_samples > 0) {
    progress->bare_samples++;
  }
  if (stack >= 0) {
    require_memory(self, VECTOR_PUSH(self->stacks, stack));
    require_memory(self, !header->memory || VECTOR_PUSH(self->levels, levels));
  }
  return stack;
}

// Joined files keep their byte order marks, so any header may have one.
static bool add_header(log_parser *self, span line) {
  log_section section = {.first_sample = self->stacks.size,
                         .first_level = self->levels.size};
  line = without_bom(line);
  if (!take_header(&line, &section.header) || !is_blank(line)) {
    return false;
  }
  require_memory(self, VECTOR_PUSH(self->sections, section));
  tokenizer_forget_files(&self->tokenizer);
  self->progress.has_header = true;
  self->progress.is_padded = line.size > 0;
  self->progress.bare_samples = 0;
  return true;
}

static bool starts_record(span line) {
  heap_levels levels;
  log_header header;
  int32_t number = 0;
  line = without_bom(line);
  if (take_literal(&line, SPAN_OF("\""))) {
    return !closes_name(line);
  }
  return take_levels(&line, &levels) || take_header(&line, &header) ||
         take_reference(&line, &number, &number) ||
         take_file_number(&line, &number);
}

static void append_line(log_parser *self, byte_vector *text, span line) {
  if (text->size + line.size >= MAX_LINE_BYTES) {
    store_fail(&self->store, STATUS_LINE_TOO_LONG);
    return;
  }
  require_memory(self,
                 bytes_append(text, SPAN_OF("\n")) && bytes_append(text, line));
}

static void continue_sample(log_parser *self, span line) {
  log_progress *progress = &self->progress;
  append_line(self, &self->open, line);
  progress->open_lines++;
  const int32_t stack = span_has(line, '"')
                            ? add_sample(self, bytes_span(&self->open))
                            : STACK_NAME_OPEN;
  if (stack >= 0) {
    progress->open_lines = 0;
  } else if (stack == STACK_DAMAGED || progress->open_lines > MAX_OPEN_LINES) {
    abandon_open(progress, progress->line + 1);
  }
}

// A path may go on over several lines, so it is defined when they end.
static void define_path(log_parser *self) {
  tokenizer_define_file(&self->tokenizer, self->progress.path_number,
                        bytes_span(&self->path));
  self->progress.path_number = 0;
}

static status why_not_a_log(span start) {
  log_header header;
  if (take_literal(&start, SPAN_OF("\xFF\xFE")) ||
      take_literal(&start, SPAN_OF("\xFE\xFF"))) {
    return STATUS_UTF16;
  }
  start = without_bom(start);
  if (is_blank(start)) {
    return STATUS_EMPTY;
  }
  return take_header(&start, &header) && take_literal(&start, SPAN_OF("\r"))
             ? STATUS_CR_ENDINGS
             : STATUS_NOT_A_LOG;
}

// Takes a line that belongs to the one before it, if this is one.
static bool add_continuation(log_parser *self, span line) {
  log_progress *progress = &self->progress;
  if (progress->open_lines > 0) {
    if (!starts_record(line)) {
      continue_sample(self, line);
      return true;
    }
    abandon_open(progress, progress->line);
  }
  if (progress->path_number != 0 && !is_blank(line)) {
    if (!starts_record(line) && !span_has(line, '"') && !span_has(line, '\0')) {
      append_line(self, &self->path, line);
      return true;
    }
    define_path(self);
  }
  return false;
}

static void add_line(log_parser *self, span line) {
  log_progress *progress = &self->progress;
  progress->line++;
  while (line.size > 0 && line.data[line.size - 1] == '\r') {
    line.size--;
  }
  if (add_continuation(self, line) || is_blank(without_bom(line))) {
    return;
  }
  const bool is_sample = line.data[0] == '"' || line.data[0] == ':';
  if (!is_sample && add_header(self, line)) {
    return;
  }
  if (!progress->has_header) {
    store_fail(&self->store, why_not_a_log(line));
    return;
  }
  if (!is_sample && !span_has(line, '\0') &&
      take_file_number(&line, &progress->path_number)) {
    while (progress->is_padded && line.size > 0 &&
           is_blank(span_after(line, line.size - 1))) {
      line.size--;
    }
    self->path.size = 0;
    require_memory(self, bytes_append(&self->path, line));
    return;
  }
  while (line.size > 1 && is_blank(span_after(line, line.size - 2))) {
    line.size--;
  }
  const int32_t stack = add_sample(self, line);
  if (stack == STACK_NAME_OPEN) {
    self->open.size = 0;
    require_memory(self, bytes_append(&self->open, line));
    progress->open_lines = 1;
  } else if (stack == STACK_DAMAGED) {
    count_damage(progress, progress->line, 1);
  }
}

static bool fits_line(log_parser *self, span more) {
  if (self->partial.size + more.size <= MAX_LINE_BYTES) {
    return true;
  }
  if (self->progress.has_header) {
    self->progress.line++;
    store_fail(&self->store, STATUS_LINE_TOO_LONG);
  } else {
    const bool started = self->partial.size > 0;
    store_fail(&self->store,
               why_not_a_log(started ? bytes_span(&self->partial) : more));
  }
  return false;
}

status log_feed(log_parser *self, span piece) {
  while (piece.size > 0 && self->store.failure == STATUS_OK) {
    const char *end = memchr(piece.data, '\n', piece.size);
    span line = {piece.data,
                 end == NULL ? piece.size : (size_t)(end - piece.data)};
    if (!fits_line(self, line)) {
      break;
    }
    if (end == NULL) {
      require_memory(self, bytes_append(&self->partial, line));
      break;
    }
    piece = span_after(piece, line.size + 1);
    if (self->partial.size > 0) {
      require_memory(self, bytes_append(&self->partial, line));
      line = bytes_span(&self->partial);
      self->partial.size = 0;
    }
    add_line(self, line);
  }
  return self->store.failure;
}

status log_end(log_parser *self) {
  log_progress *progress = &self->progress;
  span last = self->partial.size > 0 ? bytes_span(&self->partial) : SPAN_OF("");
  while (last.size > 0 && last.data[last.size - 1] == '\r') {
    last.size--;
  }
  abandon_open(progress, progress->line + 1);
  if (!is_blank(last) && !add_header(self, last) && progress->has_header) {
    // R may have stopped anywhere in this line, even between two frames.
    count_damage(progress, progress->line + 1, 1);
    progress->is_unfinished = true;
  }
  if (!progress->has_header) {
    store_fail(&self->store, why_not_a_log(last));
  }
  return self->store.failure;
}

void log_parser_free(log_parser *self) {
  store_free(&self->store);
  tokenizer_free(&self->tokenizer);
  pair_table_free(&self->marked);
  free(self->sections.at);
  free(self->stacks.at);
  free(self->levels.at);
  free(self->partial.at);
  free(self->open.at);
  free(self->path.at);
  free(self->marks.at);
  log_parser_init(self);
}
