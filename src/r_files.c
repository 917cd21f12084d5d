#include "r_files.h"

#include <R_ext/Memory.h>
#include <R_ext/Utils.h>

#include "core_syntax.h"

FILE *open_file(SEXP path) {
  return fopen(R_ExpandFileName(Rf_translateChar(STRING_ELT(path, 0))), "rb");
}

static span read_text(SEXP path, size_t size) {
  char *bytes = R_alloc(size + 1, 1);
  span text = {bytes, 0};
  FILE *file = open_file(path);
  if (file != NULL) {
    text.size = fread(bytes, 1, size, file);
    (void)fclose(file);
  }
  return span_has(text, '\0') ? SPAN_OF("") : without_bom(text);
}

// As for readLines(), a line ends in LF, CRLF or CR.
static span take_line(span *text) {
  span line = {text->data, 0};
  while (line.size < text->size && line.data[line.size] != '\n' &&
         line.data[line.size] != '\r') {
    line.size++;
  }
  *text = span_after(*text, line.size);
  (void)take_literal(text, SPAN_OF("\r"));
  (void)take_literal(text, SPAN_OF("\n"));
  return line;
}

SEXP read_lines(SEXP path, size_t size) {
  span text = read_text(path, size);
  R_xlen_t count = 0;
  for (span rest = text; rest.size > 0; count++) {
    (void)take_line(&rest);
  }
  SEXP lines = PROTECT(Rf_allocVector(STRSXP, count));
  for (R_xlen_t i = 0; i < count; i++) {
    const span line = take_line(&text);
    SET_STRING_ELT(lines, i,
                   Rf_mkCharLenCE(line.data, (int)line.size, CE_UTF8));
  }
  UNPROTECT(1);
  return lines;
}
