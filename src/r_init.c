// Registration. Each r_ file lists its own entry points.
#include <R_ext/Visibility.h>

#include "r_common.h"

extern const R_CallMethodDef profile_routines[];
extern const R_CallMethodDef read_routines[];
extern const R_CallMethodDef stacks_routines[];
extern const R_CallMethodDef totals_routines[];
extern const R_CallMethodDef tree_routines[];
extern const R_CallMethodDef evaluate_routines[];
extern const R_CallMethodDef sampler_routines[];
extern const R_CallMethodDef viewer_routines[];
extern const R_CallMethodDef sources_routines[];
extern const R_CallMethodDef summary_routines[];
extern const R_CallMethodDef export_routines[];
extern const R_CallMethodDef costs_routines[];
extern const R_CallMethodDef paths_routines[];
extern const R_CallMethodDef spans_routines[];
extern const R_CallMethodDef variables_routines[];

// clang-format off
static const R_CallMethodDef *const tables[] = {
  profile_routines,
  read_routines,
  stacks_routines,
  totals_routines,
  tree_routines,
  evaluate_routines,
  sampler_routines,
  viewer_routines,
  sources_routines,
  summary_routines,
  export_routines,
  costs_routines,
  paths_routines,
  spans_routines,
  variables_routines,
};
// clang-format on

enum { MAX_ROUTINES = 127 };

attribute_visible void R_init_proftree(DllInfo *library) {
  R_CallMethodDef all[MAX_ROUTINES + 1] = {END_OF_ROUTINES};
  size_t count = 0;
  for (size_t i = 0; i < COUNT_OF(tables); i++) {
    for (const R_CallMethodDef *routine = tables[i];
         routine->name != NULL && count < MAX_ROUTINES; routine++) {
      all[count++] = *routine;
    }
  }
  R_registerRoutines(library, NULL, all, NULL, NULL);
  R_useDynamicSymbols(library, FALSE);
  R_forceSymbols(library, TRUE);
}
