// Reads files without R's connections, which take a call for every byte.
#ifndef PROFTREE_R_FILES_H
#define PROFTREE_R_FILES_H

#include <stdio.h>

#include "r_common.h"

// NULL if the file that the string `path` names cannot be read.
FILE *open_file(SEXP path);

// The lines in the first `size` bytes, marked as UTF-8. A file that cannot be
// read, or is not text, has none.
SEXP read_lines(SEXP path, size_t size);

#endif
