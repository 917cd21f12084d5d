// Finds the `srcfile` environments behind the code that R holds in memory.
#ifndef PROFTREE_R_SEARCH_H
#define PROFTREE_R_SEARCH_H

#include "r_common.h"

// A list of those that can be reached from the items of the list `roots`. It
// evaluates nothing, so no promise, active binding or method runs.
SEXP find_srcfiles(SEXP roots);

#endif
