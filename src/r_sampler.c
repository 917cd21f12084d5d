// Entry points that start and stop the sampler, and collect what it recorded.
#include <math.h>

#include "core_recording.h"
#include "r_native.h"
#include "r_profile.h"
#include "r_tripwire.h"
#include "sampler.h"
#include "sampler_system.h"

// Returns the descriptors for R to open and the size to log from, or NULL.
static SEXP ffi_sampler_open(SEXP settings) {
  const sampler_settings wanted = {
      .interval = Rf_asReal(list_get(settings, "interval")),
      .backs_off = list_flag(settings, "backs.off"),
      .signals_waits = list_flag(settings, "real.time"),
      .follows_forks = list_flag(settings, "forks"),
      .logs_every_allocation = list_flag(settings, "torture"),
      .evaluator = list_flag(settings, "native") ? (uintptr_t)Rf_eval : 0};
  sampler_pipes pipes = {-1, -1};
  if (!sampler_open(wanted, &pipes)) {
    return R_NilValue;
  }
  SEXP result = PROTECT(
      new_list((const char *[]){"stacks", "allocations", "threshold", ""}));
  *add_integers(result, 0, 1) = pipes.stacks;
  *add_integers(result, 1, 1) = pipes.allocations;
  *add_zeros(result, 2, 1) =
      wanted.logs_every_allocation ? 0 : LOGGED_ALLOCATION_BYTES;
  UNPROTECT(1);
  return result;
}

static SEXP ffi_sampler_attach(SEXP with_tripwire) {
  if (Rf_asLogical(with_tripwire) == 1) {
    arm_tripwire();
  }
  return Rf_ScalarLogical(sampler_attach());
}

// Whether Rprof() and Rprofmem() are still writing to us.
static SEXP ffi_sampler_holds(void) {
  SEXP result =
      PROTECT(new_list((const char *[]){"stacks", "allocations", ""}));
  SET_VECTOR_ELT(result, 0, Rf_ScalarLogical(sampler_has_stacks()));
  SET_VECTOR_ELT(result, 1, Rf_ScalarLogical(sampler_has_allocations()));
  UNPROTECT(1);
  return result;
}

static SEXP ffi_sampler_stop(void) {
  sampler_stop();
  disarm_tripwire();
  return R_NilValue;
}

static SEXP ffi_sampler_close(void) {
  disarm_tripwire();
  sampler_close();
  return R_NilValue;
}

static SEXP rows_to_r(const sample_rows *rows) {
  SEXP result = PROTECT(new_list((const char *[]){
      "stack", "run", "process", "group", "time", "duration", "cpu", "small",
      "large", "nodes", "alloc", "release", "cons", "dups", "waiting", ""}));
  int32_t *ids[4];
  double *amounts[10];
  R_xlen_t position = 0;
  for (size_t j = 0; j < COUNT_OF(ids); j++) {
    ids[j] = add_integers(result, position++, rows->size);
  }
  for (size_t j = 0; j < COUNT_OF(amounts); j++) {
    amounts[j] = add_zeros(result, position++, rows->size);
  }
  SET_VECTOR_ELT(result, position,
                 Rf_allocVector(LGLSXP, (R_xlen_t)rows->size));
  int *waiting = LOGICAL(VECTOR_ELT(result, position));
  for (size_t i = 0; i < rows->size; i++) {
    const sample_row *row = &rows->at[i];
    const int32_t id[] = {row->stack, row->run, row->process + 1, row->group};
    const double amount[] = {row->time,         row->duration,
                             row->cpu,          row->levels.small,
                             row->levels.large, row->levels.nodes,
                             row->change.alloc, row->change.release,
                             row->change.cons,  row->levels.dups};
    for (size_t j = 0; j < COUNT_OF(ids); j++) {
      ids[j][i] = id[j];
    }
    for (size_t j = 0; j < COUNT_OF(amounts); j++) {
      amounts[j][i] = isnan(amount[j]) ? NA_REAL : amount[j];
    }
    waiting[i] = row->is_waiting;
  }
  UNPROTECT(1);
  return result;
}

typedef struct {
  replay_options options;
  SEXP describe_native;
  recording recording;
} replay_job;

static void free_replay_job(void *job) {
  recording_free(&((replay_job *)job)->recording);
}

static SEXP run_replay_job(void *data) {
  replay_job *job = data;
  const recording *done = &job->recording;
  check_status(
      replay_journal(sampler_journal(), job->options, &job->recording));
  if (done->native.evaluator != 0) {
    add_native_frames(&job->recording, job->describe_native);
  }
  SEXP result =
      PROTECT(new_list((const char *[]){"tables", "samples", "pid", ""}));
  SET_VECTOR_ELT(result, 0, store_to_list(&done->store));
  SET_VECTOR_ELT(result, 1, rows_to_r(&done->rows));
  int32_t *pid = add_integers(result, 2, done->pids.size);
  for (size_t i = 0; i < done->pids.size; i++) {
    pid[i] = id_or_na(done->pids.at[i]);
  }
  UNPROTECT(1);
  return result;
}

static SEXP ffi_sampler_result(SEXP is_torture, SEXP marker,
                               SEXP describe_native) {
  SEXP name = STRING_ELT(marker, 0);
  replay_job job = {.options = {Rf_asLogical(is_torture) == 1,
                                {CHAR(name), (size_t)LENGTH(name)}},
                    .describe_native = describe_native};
  return R_ExecWithCleanup(run_replay_job, &job, free_replay_job, &job);
}

static SEXP ffi_rprof_state(void) {
  SEXP result = PROTECT(new_list((const char *[]){"armed", "handler", ""}));
  SET_VECTOR_ELT(result, 0, Rf_ScalarLogical(is_rprof_timer_armed()));
  *add_zeros(result, 1, 1) = (double)rprof_handler_id();
  UNPROTECT(1);
  return result;
}

// Starting Rprofmem() would end the user's own, of which R gives no sign. But
// it writes to some stream when a vector is made.
static SEXP ffi_is_rprofmem_running(void) {
  const uintptr_t before = sampler_stream_positions();
  if (before != 0) {
    (void)Rf_allocVector(RAWSXP, 1 << 20);
  }
  return Rf_ScalarLogical(sampler_stream_positions() != before);
}

static SEXP ffi_is_file_open(SEXP path) {
  return Rf_ScalarLogical(is_file_open(Rf_translateChar(STRING_ELT(path, 0))));
}

const R_CallMethodDef sampler_routines[] = {
    ROUTINE(sampler_open, 1),        ROUTINE(sampler_attach, 1),
    ROUTINE(sampler_holds, 0),       ROUTINE(sampler_stop, 0),
    ROUTINE(sampler_close, 0),       ROUTINE(sampler_result, 3),
    ROUTINE(rprof_state, 0),         ROUTINE(is_file_open, 1),
    ROUTINE(is_rprofmem_running, 0), END_OF_ROUTINES};
