// The journal: what the sampler writes and core_replay.c reads. It is a run of
// events in one block of memory that forked children share. Each starts at a
// multiple of 8 bytes, and a writer that was killed leaves zeros or an event of
// kind EVENT_UNFINISHED.
#ifndef PROFTREE_CORE_JOURNAL_H
#define PROFTREE_CORE_JOURNAL_H

#include "core_base.h"
#include "core_heap.h"

typedef enum {
  EVENT_UNFINISHED,
  EVENT_PROCESS,   // an int32_t: its pid
  EVENT_FILES,     // text: R's `#File` lines
  EVENT_TEXT,      // text: a stack, numbered from 1 within its process
  EVENT_TRACE,     // text: a whole stack without lines, taken while it was deep
  EVENT_NATIVE,    // native_frames, innermost first, numbered along with texts
  EVENT_LIBRARY,   // a library_record and a path, numbered from 1 likewise
  EVENT_EVALUATOR, // a native_frame: R's Rf_eval()
  // The rest hold a `reading`.
  EVENT_BEGIN, // a timed stretch starts
  EVENT_END,
  EVENT_SAMPLE,
  EVENT_ALLOCATION,
  EVENT_SITE_SUM,   // `bytes` that readings have had as `batched`, and where
  EVENT_SAME_WAIT,  // only `wall` and `run`: the last sample still holds
  EVENT_UNSEEN_WAIT // only `wall` and `run`: a wait that was not signalled
} event_kind;

typedef struct {
  uint32_t size; // of what follows, before padding
  uint32_t kind : 4;
  uint32_t process : 28; // 0 for the one that started the sampler
} event_header;

enum {
  READING_WAITING = 1,
  READING_DEEP = 2,       // the text has lost its outer frames
  READING_NO_LEVELS = 4,  // R wrote nothing at all
  READING_MUTED = 8,      // allocations went unlogged since the last reading
  READING_OURS = 16,      // the allocation is the sampler's own
  READING_DISPLACED = 32, // the profiled code has taken Rprof() over
  READING_TORN = 64,      // R faulted while it walked its stack
  READING_FLOODED = 128   // muted, by vectors like those in the last sums
};

// Rprofmem() counts a vector's header, and the heap levels do not.
enum { VECTOR_HEADER_BYTES = 48 };

typedef struct {
  double wall; // seconds
  double cpu;
  heap_levels levels;
  double bytes;    // of an allocation, which the levels do not include yet
  double batched;  // what the levels gained by allocations logged in batches
  double unplaced; // the bytes of those that no EVENT_SITE_SUM will have
  int32_t text;    // 0 for an empty stack
  int32_t native;  // 0 for none
  int32_t run;
  int32_t group; // at EVENT_BEGIN: which profile the stretch belongs to
  uint32_t flags;
  uint32_t collections; // if it comes after one: how many it stands for
} reading;

typedef struct {
  uint32_t library;
  uint32_t offset;
} native_frame;

typedef struct {
  uint32_t build_id_size;
  char build_id[32];
} library_record;

static inline size_t event_bytes(size_t size) {
  return sizeof(event_header) + ((size + 7) & ~(size_t)7);
}

#endif
