// Between a `prof_tree` object, laid out in R/object.R, and the core.
#ifndef PROFTREE_R_PROFILE_H
#define PROFTREE_R_PROFILE_H

#include "core_fold.h"
#include "core_store.h"
#include "r_common.h"

// Checks the object, so that the core can trust it. The result lasts until the
// entry point returns.
profile as_profile(SEXP x);
view_options as_view(SEXP x);

// Returns what `use` makes of the folded stacks, which are freed however it
// ends.
SEXP with_folded_tree(SEXP x, view_options view,
                      SEXP (*use)(const profile *, const folded_tree *));

// A store's `names`, `paths`, `frames` and `stacks`.
SEXP store_to_list(const store *source);
SEXP strings_to_r(const string_table *table);
SEXP stacks_to_list(const pair_table *stacks);

#endif
