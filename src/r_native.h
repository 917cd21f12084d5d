// Adds a recording's native frames to its stacks, asking R what it knows.
#ifndef PROFTREE_R_NATIVE_H
#define PROFTREE_R_NATIVE_H

#include "core_recording.h"
#include "r_common.h"

// `describe(names, paths)` is describe_native() in R/native.R.
void add_native_frames(recording *into, SEXP describe);

#endif
