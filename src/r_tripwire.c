// A finalizer is the one safe moment, in the midst of any R code, that R's API
// offers. One stays armed while recording, and tells the sampler of each
// collection. If the stack is then too deep for Rprof(), it makes an
// allocation, and so has Rprofmem() write all of that stack.
#include "r_tripwire.h"

#include "r_common.h"
#include "sampler.h"

// The weak reference with the finalizer, and a guard; or null.
static SEXP armed = NULL;

static void on_collection(SEXP key) {
  (void)key;
  if (armed == NULL) {
    return;
  }
  disarm_tripwire();
  arm_tripwire();
  if (sampler_note_collection()) {
    sampler_expect_trace(true);
    (void)Rf_allocVector(RAWSXP, LOGGED_ALLOCATION_BYTES);
    sampler_expect_trace(false);
  }
}

void arm_tripwire(void) {
  SEXP both = PROTECT(Rf_allocVector(VECSXP, 2));
  SEXP key = PROTECT(R_MakeExternalPtr(NULL, R_NilValue, R_NilValue));
  SET_VECTOR_ELT(both, 0,
                 R_MakeWeakRefC(key, R_NilValue, on_collection, FALSE));
  // R loses references made by a finalizer that is first on its list. This one
  // comes before ours, and never expires.
  SET_VECTOR_ELT(both, 1,
                 R_MakeWeakRef(R_GlobalEnv, R_NilValue, R_NilValue, FALSE));
  R_PreserveObject(both);
  armed = both;
  UNPROTECT(2);
}

void disarm_tripwire(void) {
  SEXP both = armed;
  armed = NULL;
  if (both != NULL) {
    R_RunWeakRefFinalizer(VECTOR_ELT(both, 0));
    R_RunWeakRefFinalizer(VECTOR_ELT(both, 1));
    R_ReleaseObject(both);
  }
}
