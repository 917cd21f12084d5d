#include "sampler.h"

#ifdef HAVE_SAMPLER

#include "core_syntax.h"
#include "sampler_allocations.h"
#include "sampler_journal.h"
#include "sampler_tap.h"

// A record costs R 10 to 20 microseconds, and a growing heap writes one for
// every page. So each sample pays for one record, with some saved up for
// bursts, and when none is left the log is muted until the next sample. Filling
// a vector of a megabyte takes far longer than its record, so those are free.
enum { SAVED_RECORDS = 32, FREE_BYTES = 1 << 20, RECORD_BYTES = 512 << 10 };

static struct {
  tap log;
  bool is_usable;
  bool is_unlimited;
  bool is_muted;
  int budget;
  size_t size;
} source;

static char record_text[RECORD_BYTES];

int allocations_open(bool is_unlimited) {
  source.is_unlimited = is_unlimited;
  source.budget = SAVED_RECORDS;
  return tap_open(&source.log) ? source.log.writer : -1;
}

static void set_muted(bool is_muted) {
  if (is_muted != source.is_muted) {
    tap_mute(&source.log, is_muted);
    source.is_muted = is_muted;
  }
}

void allocations_attach(int signal) {
  const bool has_stream = tap_attach(&source.log) && source.log.stream != NULL;
  set_muted(true);
  while (tap_read(&source.log, record_text, sizeof record_text) > 0) {
  }
  source.is_usable = has_stream && tap_signal_writes(&source.log, signal);
}

void allocations_enter_child(int signal) {
  source.size = 0;
  source.is_usable = source.is_usable && tap_renew(&source.log) &&
                     tap_signal_writes(&source.log, signal);
}

bool allocations_are_ours(void) {
  return tap_is_held(&source.log);
}

void allocations_pause(void) {
  set_muted(true);
}

void allocations_resume(void) {
  source.budget += source.budget < SAVED_RECORDS;
  set_muted(!source.is_usable);
}

bool allocations_are_muted(void) {
  return source.is_muted;
}

bool take_allocation(allocation *record) {
  if (source.size == sizeof record_text) {
    source.size = 0;
  }
  source.size += tap_read(&source.log, record_text + source.size,
                          sizeof record_text - source.size);
  if (source.size == 0 || record_text[source.size - 1] != '\n') {
    return false;
  }
  span text = {record_text, source.size - 1};
  source.size = 0;
  uint64_t bytes = 0;
  // Anything else is the tail of a record that began while muted.
  const bool is_whole =
      take_literal(&text, SPAN_OF("new page:")) ||
      (take_number(&text, &bytes) && take_literal(&text, SPAN_OF(" :")));
  if (!source.is_unlimited && bytes < (uint64_t)FREE_BYTES
                                          << journal_back_off()) {
    source.budget -= source.budget > 0;
    set_muted(source.budget == 0);
  }
  *record = (allocation){(double)bytes, text};
  return is_whole;
}

void allocations_close(void) {
  tap_close(&source.log);
  memset(&source, 0, sizeof source);
}

#endif
