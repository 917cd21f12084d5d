// Entry points that time one stretch of evaluation. The loop over repeats is
// here so that it adds next to nothing to them, and no frame to their stacks.
#include "r_common.h"
#include "sampler.h"
#include "sampler_system.h"

typedef struct {
  double wall;
  double cpu;
  double thread_cpu; // of threads that are neither R's nor ours
  double child_cpu;
} clocks;

// The stretch in progress, or the last one: R asks for it after an error too.
static struct {
  bool is_open;
  int32_t runs;
  clocks start;
  clocks length;
} stretch;

static double thread_cpu_now(void) {
  return process_cpu_clock() - thread_cpu_clock() - sampler_own_cpu();
}

static void begin_stretch(int32_t group, int32_t run) {
  stretch.is_open = true;
  stretch.runs = 1;
  stretch.start.child_cpu = child_cpu_clock();
  stretch.start.thread_cpu = thread_cpu_now();
  sampler_begin(group, run);
  stretch.start.cpu = thread_cpu_clock();
  stretch.start.wall = wall_clock();
}

static void end_stretch(void) {
  if (!stretch.is_open) {
    return;
  }
  stretch.length.wall = wall_clock() - stretch.start.wall;
  stretch.length.cpu = thread_cpu_clock() - stretch.start.cpu;
  sampler_end();
  stretch.length.thread_cpu = thread_cpu_now() - stretch.start.thread_cpu;
  stretch.length.child_cpu = child_cpu_clock() - stretch.start.child_cpu;
  stretch.is_open = false;
}

typedef struct {
  SEXP code;
  SEXP env;
  bool is_repeat;
  bool keeps_value;
  int32_t group;
  int32_t first_run;
  int32_t most_runs;
  double seconds;
  SEXP before; // calls that switch torture on and off, or NULL
  SEXP after;
} evaluation;

static SEXP run_evaluation(void *data) {
  const evaluation *job = data;
  Rf_eval(job->before, R_BaseEnv);
  begin_stretch(job->group, job->first_run);
  if (!job->is_repeat) {
    SEXP value = Rf_eval(job->code, job->env);
    return job->keeps_value ? value : R_NilValue;
  }
  const double deadline = stretch.start.wall + job->seconds;
  for (;;) {
    Rf_eval(job->code, PROTECT(R_NewEnv(job->env, FALSE, 0)));
    UNPROTECT(1);
    if (stretch.runs >= job->most_runs || wall_clock() >= deadline) {
      return R_NilValue;
    }
    sampler_set_run(job->first_run + stretch.runs++);
  }
}

static void end_evaluation(void *job) {
  end_stretch();
  Rf_eval(((const evaluation *)job)->after, R_BaseEnv);
}

// Evaluates `code` once in `env` or, for repeats, in
// fresh children of `env` until `runs` or `seconds` is reached.
static SEXP ffi_evaluate(SEXP plan) {
  evaluation job = {.code = list_get(plan, "code"),
                    .env = list_get(plan, "env"),
                    .is_repeat = list_flag(plan, "is.repeat"),
                    .keeps_value =
                        Rf_asLogical(list_get(plan, "keeps.value")) == 1,
                    .group = Rf_asInteger(list_get(plan, "group")),
                    .first_run = Rf_asInteger(list_get(plan, "first.run")),
                    .most_runs = Rf_asInteger(list_get(plan, "runs")),
                    .seconds = Rf_asReal(list_get(plan, "seconds")),
                    .before = list_get(plan, "before"),
                    .after = list_get(plan, "after")};
  return R_ExecWithCleanup(run_evaluation, &job, end_evaluation, &job);
}

static SEXP ffi_begin_stretch(SEXP group) {
  begin_stretch(Rf_asInteger(group), 1);
  return R_NilValue;
}

// Ends the stretch if it is open, and hands over its figures, once.
static SEXP ffi_take_stretch(void) {
  end_stretch();
  SEXP result = PROTECT(
      Rf_mkNamed(REALSXP, (const char *[]){"runs", "wall", "cpu", "thread.cpu",
                                           "child.cpu", "start", ""}));
  const double figures[] = {stretch.runs,
                            stretch.length.wall,
                            stretch.length.cpu,
                            stretch.length.thread_cpu,
                            stretch.length.child_cpu,
                            stretch.start.wall};
  for (size_t i = 0; i < COUNT_OF(figures); i++) {
    REAL(result)[i] = figures[i];
  }
  stretch.runs = 0;
  UNPROTECT(1);
  return result;
}

static SEXP ffi_wall_clock(void) {
  return Rf_ScalarReal(wall_clock());
}

const R_CallMethodDef evaluate_routines[] = {
    ROUTINE(wall_clock, 0), ROUTINE(evaluate, 1), ROUTINE(begin_stretch, 1),
    ROUTINE(take_stretch, 0), END_OF_ROUTINES};
