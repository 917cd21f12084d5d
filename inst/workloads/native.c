// Native code whose costs are known.
#include <Rinternals.h>

#define KEEP_APART __attribute__((noinline))

static volatile double sink;

static inline __attribute__((always_inline)) void churn(long steps) {
  for (long i = 0; i < steps; i++) {
    sink = sink * 0.5 + 1;
  }
}

KEEP_APART static void one_part(long steps) {
  churn(steps);
}

KEEP_APART static void three_parts(long steps) {
  churn(3 * steps);
}

KEEP_APART static void six_parts(long steps) {
  churn(6 * steps);
}

// Each call is followed by something, so that none is made a jump.
SEXP ten_parts(SEXP steps) {
  one_part(Rf_asInteger(steps));
  three_parts(Rf_asInteger(steps));
  six_parts(Rf_asInteger(steps));
  return Rf_ScalarReal(sink);
}

KEEP_APART static void call_once(SEXP call) {
  Rf_eval(call, R_GlobalEnv);
  sink = 0;
}

SEXP call_back(SEXP function) {
  call_once(PROTECT(Rf_lang1(function)));
  UNPROTECT(1);
  return R_NilValue;
}

#if defined(__x86_64__) && defined(__linux__)
// A busy loop whose unwind table is wrong, as in some hand-written assembly.
KEEP_APART static void misdescribed(long steps) {
  __asm__ volatile(".cfi_remember_state\n\t"
                   "xor %%edx, %%edx\n\t"
                   ".cfi_def_cfa %%rdx, 64\n"
                   "1: dec %0\n\t"
                   "jnz 1b\n\t"
                   ".cfi_restore_state"
                   : "+r"(steps)
                   :
                   : "rdx", "cc");
}

SEXP mislead_unwinder(SEXP steps) {
  misdescribed(Rf_asInteger(steps));
  return R_NilValue;
}
#endif
