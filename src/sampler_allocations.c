// The log is in one of three modes, by how fast records come.
//
// - Lines: each record raises our signal on the spot, so the handler sees the
//   very line that is allocating. That costs as much as a sample.
// - Batches: records gather in the stream's buffer for a twentieth of that, and
//   sampler_sites.h finds their lines. The record that fills the buffer is
//   caught, which keeps those fresh with no regard to time.
// - Muted, between batches that come too fast: only the heap levels tell how
//   much was allocated, and the last batch stands in for where.
#include "sampler.h"

#ifdef HAVE_SAMPLER

#include <math.h>

#include "core_syntax.h"
#include "sampler_allocations.h"
#include "sampler_journal.h"
#include "sampler_sites.h"
#include "sampler_system.h"
#include "sampler_tap.h"

enum {
  // Each sample earns one credit. A catch costs more, so that catching adds
  // little to the cost of sampling.
  CATCH = 3,
  CATCH_IN_BATCH = 4,
  SAVED_CREDITS = 32 * CATCH,
  // Lines start again only with enough for a run of them: the first record
  // after a sample is mostly the one that follows the slowest code.
  FEWEST_CREDITS = 6 * CATCH,
  // Filling a vector this large takes far longer than catching it.
  FREE_BYTES = 4 << 20,
  RECORD_BYTES = 512 << 10
};

// A full buffer costs R 50 to 100 microseconds, and is allowed this often.
static const double seconds_per_batch = 3e-3;
static const double saved_seconds = 48e-3;

static struct {
  tap log;
  bool is_usable;
  bool is_unlimited;
  tap_mode mode;
  int credits;
  bool catches_one;  // lines are on only for the record that filled the buffer
  double paid_until; // the time at which the batches so far were affordable
  size_t size;       // of the unfinished record in `record_text`
  int placed_lead;   // this batch's records with a site, less the others
  bool is_flooded;   // the last batch was mostly those

  // Since the last reading
  double batched;
  double unplaced;

  // Since the last sample
  bool has_records;
  bool has_strangers;
  bool has_free;
} source;

static char record_text[RECORD_BYTES];

int allocations_open(bool is_unlimited) {
  source.is_unlimited = is_unlimited;
  source.credits = SAVED_CREDITS;
  sites_forget();
  return tap_open(&source.log) ? source.log.writer : -1;
}

static void set_mode(tap_mode mode) {
  tap_set_mode(&source.log, mode);
  source.mode = mode;
  source.catches_one = false;
  source.size = mode == TAP_MUTED ? 0 : source.size;
}

static void batch_if_affordable(void) {
  const bool is_affordable = wall_clock() >= source.paid_until;
  set_mode(is_affordable ? TAP_BATCHES : TAP_MUTED);
  if (!is_affordable) {
    sites_hurry();
  }
}

// The pipe only raises the signal: the text comes from the stream's buffer.
static void empty_pipe(void) {
  char discarded[8 << 10];
  while (tap_read(&source.log, discarded, sizeof discarded) ==
         sizeof discarded) {
  }
}

void allocations_attach(int signal) {
  const bool has_stream = tap_attach(&source.log) && source.log.stream != NULL;
  set_mode(TAP_MUTED);
  empty_pipe();
  source.is_usable = has_stream && tap_signal_writes(&source.log, signal);
}

void allocations_enter_child(int signal) {
  (void)tap_take_buffered(&source.log, record_text, sizeof record_text);
  source.batched = source.unplaced = 0;
  source.credits = SAVED_CREDITS;
  sites_forget();
  source.is_usable = source.is_usable && tap_renew(&source.log) &&
                     tap_signal_writes(&source.log, signal);
}

bool allocations_are_ours(void) {
  return tap_is_held(&source.log);
}

// False for the tail of a record that began while muted.
static bool parse_record(span text, allocation *record) {
  uint64_t bytes = 0;
  const bool has_head =
      take_literal(&text, SPAN_OF("new page:")) ||
      (take_number(&text, &bytes) && take_literal(&text, SPAN_OF(" :")));
  *record = (allocation){.bytes = (double)bytes, .functions = text};
  return has_head;
}

static uint64_t kind_of(const allocation *record) {
  return allocation_kind(record->functions, (uint64_t)record->bytes);
}

static bool is_free(const allocation *record) {
  return source.is_unlimited ||
         record->bytes >= ldexp(FREE_BYTES, (int)journal_back_off());
}

static void count_batched(span text) {
  allocation record;
  bool is_placed = false;
  if (parse_record(text, &record) && record.bytes > 0) {
    is_placed = sites_charge(kind_of(&record), record.bytes);
    source.batched += record.bytes - VECTOR_HEADER_BYTES;
    source.unplaced += is_placed ? 0 : record.bytes;
    source.has_strangers |= !is_placed;
    source.has_free |= is_free(&record);
  }
  source.placed_lead += is_placed ? 1 : -1;
  source.has_records = true;
}

// Counts the records that R has finished, and returns the one that it is at.
// With `is_at_end`, that includes a last one that has just had its line end.
static span take_records(bool is_at_end) {
  const size_t held = source.size < RECORD_BYTES / 2 ? source.size : 0;
  span rest = {record_text,
               held + tap_take_buffered(&source.log, record_text + held,
                                        sizeof record_text - held)};
  const char *end = memchr(rest.data + held, '\n', rest.size - held);
  for (; end != NULL; end = memchr(rest.data, '\n', rest.size)) {
    const span line = {rest.data, (size_t)(end - rest.data)};
    rest = span_after(rest, line.size + 1);
    if (is_at_end && rest.size == 0) {
      source.size = 0;
      return line;
    }
    count_batched(line);
  }
  memmove(record_text, rest.data, rest.size);
  source.size = rest.size;
  return (span){record_text, rest.size};
}

static bool catch_line(allocation *record) {
  const span line = take_records(true);
  if (source.size > 0 || !parse_record(line, record)) {
    return false;
  }
  source.has_records = true;
  source.credits -= source.catches_one || is_free(record) ? 0 : CATCH;
  if (source.catches_one || (source.credits < CATCH && !is_free(record))) {
    batch_if_affordable();
  }
  return true;
}

static void end_batch(void) {
  allocation unfinished;
  const bool is_at_vector =
      parse_record(take_records(false), &unfinished) && unfinished.bytes > 0;
  source.is_flooded = source.placed_lead > 0;
  source.placed_lead = 0;
  source.paid_until =
      fmax(source.paid_until, wall_clock() - saved_seconds) + seconds_per_batch;
  if (is_at_vector && source.credits >= FEWEST_CREDITS + CATCH_IN_BATCH) {
    source.credits -= CATCH_IN_BATCH;
    set_mode(TAP_LINES);
    source.catches_one = true;
  } else {
    batch_if_affordable();
  }
}

bool catch_allocation(allocation *record) {
  empty_pipe();
  if (source.mode == TAP_BATCHES) {
    end_batch();
    return false;
  }
  return source.mode == TAP_LINES && catch_line(record);
}

void allocations_learn(const allocation *record, const reading *caught) {
  // The callers of a deep stack are known only near its own time.
  if ((caught->flags & (READING_DEEP | READING_NO_LEVELS)) == 0) {
    sites_learn(kind_of(record), (site){caught->text, caught->native});
  }
}

void allocations_count(event_kind kind, reading *now) {
  if (source.mode == TAP_BATCHES) {
    (void)take_records(false);
  }
  if (source.mode == TAP_MUTED && now->bytes == 0) {
    now->flags |= READING_MUTED | (source.is_flooded ? READING_FLOODED : 0);
  }
  now->batched = source.batched;
  now->unplaced = source.unplaced;
  source.batched = source.unplaced = 0;
  sites_report(kind, now);
}

void allocations_pause(void) {
  set_mode(TAP_MUTED);
  source.has_records = source.is_flooded = false;
}

void allocations_resume(void) {
  source.credits += source.credits < SAVED_CREDITS;
  if (!source.is_usable ||
      (source.mode == TAP_MUTED && wall_clock() < source.paid_until)) {
    return;
  }
  const bool wants_lines =
      source.has_free || (source.credits >= FEWEST_CREDITS &&
                          (source.has_strangers || !source.has_records));
  if (source.mode != TAP_LINES) {
    set_mode(wants_lines ? TAP_LINES : TAP_BATCHES);
  }
  source.has_records = source.has_strangers = source.has_free = false;
}

void allocations_expect(void) {
  if (source.is_usable) {
    set_mode(TAP_LINES);
  }
}

void allocations_close(void) {
  tap_close(&source.log);
  memset(&source, 0, sizeof source);
}

#endif
