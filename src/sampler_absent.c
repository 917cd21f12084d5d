// What sampler.h does where the sampler cannot run: it declines to open.
#include "sampler.h"
#include "sampler_symbols.h"

#ifndef HAVE_SAMPLER

bool sampler_open(sampler_settings settings, sampler_pipes *for_r) {
  (void)settings;
  (void)for_r;
  return false;
}

bool sampler_attach(void) {
  return false;
}

void sampler_begin(int32_t group, int32_t run) {
  (void)group;
  (void)run;
}

void sampler_set_run(int32_t run) {
  (void)run;
}

void sampler_end(void) {}

void sampler_stop(void) {}

span sampler_journal(void) {
  return SPAN_OF("");
}

void sampler_close(void) {}

bool sampler_has_stacks(void) {
  return false;
}

bool sampler_has_allocations(void) {
  return false;
}

bool sampler_note_collection(void) {
  return false;
}

void sampler_expect_trace(bool is_expected) {
  (void)is_expected;
}

uintptr_t sampler_stream_positions(void) {
  return 0;
}

status name_places(native_tables *tables) {
  (void)tables;
  return STATUS_OK;
}

double sampler_own_cpu(void) {
  return 0;
}

#endif
