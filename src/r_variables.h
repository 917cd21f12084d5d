// Looks at the user's variables without running any code.
#ifndef PROFTREE_R_VARIABLES_H
#define PROFTREE_R_VARIABLES_H

#include "r_common.h"

// The value of a binding that exists, or NULL if getting it would run code.
SEXP settled_value(SEXP env, SEXP symbol);

#endif
