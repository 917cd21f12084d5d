// Entry points for reading logs. R holds the reader and closes it on exit.
#include "core_log.h"
#include "r_files.h"
#include "r_profile.h"

// Small enough to stay in the processor's cache while it is parsed.
enum { PIECE_BYTES = 256 << 10 };

typedef struct {
  log_parser parser;
  FILE *file;
  char piece[PIECE_BYTES];
} reader;

static void close_file(reader *self) {
  if (self->file != NULL) {
    (void)fclose(self->file);
    self->file = NULL;
  }
}

static void free_reader(SEXP handle) {
  reader *self = R_ExternalPtrAddr(handle);
  if (self != NULL) {
    close_file(self);
    log_parser_free(&self->parser);
    free(self);
    R_ClearExternalPtr(handle);
  }
}

static reader *as_reader(SEXP handle) {
  reader *self = R_ExternalPtrAddr(handle);
  check_status(self == NULL ? STATUS_MALFORMED : STATUS_OK);
  return self;
}

static SEXP ffi_reader_new(void) {
  SEXP handle = PROTECT(R_MakeExternalPtr(NULL, R_NilValue, R_NilValue));
  reader *self = malloc(sizeof *self);
  check_status(self == NULL ? STATUS_NO_MEMORY : STATUS_OK);
  if (self != NULL) {
    log_parser_init(&self->parser);
    self->file = NULL;
  }
  R_SetExternalPtrAddr(handle, self);
  UNPROTECT(1);
  return handle;
}

static SEXP ffi_reader_free(SEXP handle) {
  free_reader(handle);
  return R_NilValue;
}

static SEXP ffi_reader_feed(SEXP handle, SEXP bytes) {
  const span piece = {(const char *)RAW(bytes), (size_t)XLENGTH(bytes)};
  check_status(log_feed(&as_reader(handle)->parser, piece));
  return R_NilValue;
}

static SEXP ffi_reader_open(SEXP handle, SEXP path) {
  reader *self = as_reader(handle);
  close_file(self);
  self->file = open_file(path);
  return Rf_ScalarLogical(self->file != NULL);
}

// Parses about `bytes` more of the open file, and returns how many that was:
// 0 at its end, NA if it could not be read.
static SEXP ffi_reader_advance(SEXP handle, SEXP bytes) {
  reader *self = as_reader(handle);
  const double wanted = Rf_asReal(bytes);
  double parsed = 0;
  while (parsed < wanted && !feof(self->file)) {
    const size_t size = fread(self->piece, 1, PIECE_BYTES, self->file);
    if (ferror(self->file)) {
      return Rf_ScalarReal(NA_REAL);
    }
    check_status(log_feed(&self->parser, (span){self->piece, size}));
    parsed += (double)size;
  }
  return Rf_ScalarReal(parsed);
}

// Ends one log and readies the reader for another.
static SEXP ffi_reader_end(SEXP handle) {
  log_parser *parser = &as_reader(handle)->parser;
  check_status(log_end(parser));
  const log_progress done = parser->progress;
  log_begin(parser);
  SEXP report = PROTECT(new_list((const char *[]){"samples", "damaged", "first",
                                                  "unfinished", "quoted", ""}));
  *add_doubles(report, 0, 1) = (double)parser->stacks.size;
  *add_doubles(report, 1, 1) = (double)done.damaged;
  *add_doubles(report, 2, 1) = (double)done.first_damaged;
  SET_VECTOR_ELT(report, 3, Rf_ScalarLogical(done.is_unfinished));
  SET_VECTOR_ELT(report, 4, Rf_ScalarLogical(done.has_quotes));
  UNPROTECT(1);
  return report;
}

static size_t section_size(const log_parser *parser, size_t index) {
  const size_t end = index + 1 < parser->sections.size
                         ? parser->sections.at[index + 1].first_sample
                         : parser->stacks.size;
  return end - parser->sections.at[index].first_sample;
}

static SEXP sections_to_r(const log_parser *parser) {
  const size_t count = parser->sections.size;
  SEXP result = PROTECT(new_list(
      (const char *[]){"samples", "interval", "memory", "gc", "lines", ""}));
  int32_t *samples = add_integers(result, 0, count);
  double *interval = add_doubles(result, 1, count);
  for (R_xlen_t flag = 2; flag <= 4; flag++) {
    SET_VECTOR_ELT(result, flag, Rf_allocVector(LGLSXP, (R_xlen_t)count));
  }
  for (size_t i = 0; i < count; i++) {
    const log_header header = parser->sections.at[i].header;
    samples[i] = (int32_t)section_size(parser, i);
    interval[i] = header.interval;
    LOGICAL(VECTOR_ELT(result, 2))[i] = header.memory;
    LOGICAL(VECTOR_ELT(result, 3))[i] = header.gc;
    LOGICAL(VECTOR_ELT(result, 4))[i] = header.lines;
  }
  UNPROTECT(1);
  return result;
}

static SEXP timing_to_r(const log_parser *parser) {
  const size_t count = parser->stacks.size;
  SEXP result =
      PROTECT(new_list((const char *[]){"stack", "time", "duration", ""}));
  int32_t *stack = add_integers(result, 0, count);
  double *time = add_doubles(result, 1, count);
  double *duration = add_doubles(result, 2, count);
  for (size_t index = 0; index < parser->sections.size; index++) {
    const log_section section = parser->sections.at[index];
    const size_t first = section.first_sample;
    const size_t size = section_size(parser, index);
    const double start = first == 0 ? 0 : time[first - 1];
    for (size_t i = 0; i < size; i++) {
      stack[first + i] = parser->stacks.at[first + i];
      time[first + i] = start + (double)(i + 1) * section.header.interval;
      duration[first + i] = section.header.interval;
    }
  }
  UNPROTECT(1);
  return result;
}

static SEXP memory_to_r(const log_parser *parser) {
  SEXP result = PROTECT(new_list((const char *[]){
      "small", "large", "nodes", "dups", "alloc", "release", "cons", ""}));
  double *column[7];
  for (size_t i = 0; i < COUNT_OF(column); i++) {
    column[i] = add_doubles(result, (R_xlen_t)i, parser->stacks.size);
  }
  for (size_t index = 0; index < parser->sections.size; index++) {
    const log_section section = parser->sections.at[index];
    const size_t size = section_size(parser, index);
    for (size_t i = 0; i < size; i++) {
      heap_levels now = {NA_REAL, NA_REAL, NA_REAL, NA_REAL};
      heap_change change = {NA_REAL, NA_REAL, NA_REAL};
      if (section.header.memory) {
        const heap_levels *levels = parser->levels.at + section.first_level;
        now = levels[i];
        change = heap_change_between(levels[i > 0 ? i - 1 : 0], now);
      }
      const size_t sample = section.first_sample + i;
      column[0][sample] = now.small;
      column[1][sample] = now.large;
      column[2][sample] = now.nodes;
      column[3][sample] = now.dups;
      column[4][sample] = change.alloc;
      column[5][sample] = change.release;
      column[6][sample] = change.cons;
    }
  }
  UNPROTECT(1);
  return result;
}

static SEXP ffi_reader_result(SEXP handle) {
  log_parser *parser = &as_reader(handle)->parser;
  // Its memory is then free for the result.
  tokenizer_free(&parser->tokenizer);
  bool has_memory = false;
  for (size_t i = 0; i < parser->sections.size; i++) {
    has_memory |= parser->sections.at[i].header.memory;
  }
  SEXP result = PROTECT(
      new_list((const char *[]){"tables", "sections", "timing", "memory", ""}));
  SET_VECTOR_ELT(result, 0, store_to_list(&parser->store));
  store_free(&parser->store);
  SET_VECTOR_ELT(result, 1, sections_to_r(parser));
  SET_VECTOR_ELT(result, 2, timing_to_r(parser));
  SET_VECTOR_ELT(result, 3, has_memory ? memory_to_r(parser) : R_NilValue);
  UNPROTECT(1);
  return result;
}

const R_CallMethodDef read_routines[] = {
    ROUTINE(reader_new, 0),     ROUTINE(reader_free, 1),
    ROUTINE(reader_feed, 2),    ROUTINE(reader_open, 2),
    ROUTINE(reader_advance, 2), ROUTINE(reader_end, 1),
    ROUTINE(reader_result, 1),  END_OF_ROUTINES};
