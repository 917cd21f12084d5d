// The functions and statements of parsed code.
#ifndef PROFTREE_R_OUTLINE_H
#define PROFTREE_R_OUTLINE_H

#include "r_common.h"

// `code` is an expression vector with source references. R/outline.R describes
// the result.
SEXP outline_code(SEXP code);

#endif
