#include "sampler.h"

#ifdef HAVE_SAMPLER

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "core_hash.h"
#include "sampler_journal.h"

// Only address space: a page takes memory once it is written.
#define LARGEST_JOURNAL ((size_t)16 << 30)
#define SMALLEST_JOURNAL ((size_t)16 << 20)
// The interval doubles with each step that the journal grows, so a run of twice
// the length takes one more step, and the last is never reached.
#define EARLY_STEP ((size_t)16 << 20)
// By default it also doubles for each minute's worth of readings at 1 ms.
enum { STEPS = 16, EARLY_STEP_READINGS = 60000 };

#define PREPARED_BYTES ((size_t)32 << 10)
// Newer than some C libraries' headers; an older kernel just refuses it.
enum { POPULATE_FOR_WRITING = 23 };

enum { CACHED_STACKS = 1 << 15, FILE_LINE_BYTES = 2 << 20 };

typedef struct {
  uint64_t hash;
  int32_t text;
} cached_stack;

// What each process keeps to itself.
typedef struct {
  cached_stack stacks[CACHED_STACKS];
  char file_lines[FILE_LINE_BYTES];
} private_memory;

journal_head *journal;

static struct {
  size_t capacity;
  size_t step;
  size_t prepared;
  bool backs_off_early;
  atomic_size_t readings;
  private_memory *memory;
  size_t file_lines_size;
  int32_t texts;
  unsigned process;
} own;

static void *map(size_t size, int sharing) {
  void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
                      sharing | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return memory == MAP_FAILED ? NULL : memory;
}

static void add_process(void) {
  const int32_t pid = getpid();
  journal_add(EVENT_PROCESS, (span){(const char *)&pid, sizeof pid});
}

bool journal_open(bool backs_off_early) {
  own.memory = map(sizeof *own.memory, MAP_PRIVATE);
  // Under a cap on address space, leave nearly all of it to the profiled code.
  struct rlimit cap = {RLIM_INFINITY, RLIM_INFINITY};
  (void)getrlimit(RLIMIT_AS, &cap);
  own.capacity = backs_off_early ? EARLY_STEP * 2 * STEPS : LARGEST_JOURNAL;
  for (; own.capacity >= SMALLEST_JOURNAL; own.capacity /= 2) {
    if (own.capacity <= cap.rlim_cur / 16 &&
        (journal = map(own.capacity, MAP_SHARED)) != NULL) {
      break;
    }
  }
  if (journal == NULL || own.memory == NULL) {
    journal_close();
    return false;
  }
  own.step = own.capacity / (backs_off_early ? 2 * STEPS : STEPS);
  own.backs_off_early = backs_off_early;
  add_process();
  return true;
}

void journal_close(void) {
  if (journal != NULL) {
    (void)munmap(journal, own.capacity);
    journal = NULL;
  }
  if (own.memory != NULL) {
    (void)munmap(own.memory, sizeof *own.memory);
  }
  memset(&own, 0, sizeof own);
}

void journal_enter_child(void) {
  own.process = atomic_fetch_add(&journal->processes, 1) + 1;
  own.texts = 0;
  own.prepared = 0;
  atomic_store(&own.readings, 0);
  // Private pages read as zeros after this, with no copying.
  (void)madvise(own.memory->stacks, sizeof own.memory->stacks, MADV_DONTNEED);
  add_process();
  journal_add(EVENT_FILES, (span){own.memory->file_lines, own.file_lines_size});
}

static size_t room(void) {
  return own.capacity - sizeof *journal;
}

void journal_add(event_kind kind, span payload) {
  const size_t bytes = event_bytes(payload.size);
  const size_t start = atomic_fetch_add(&journal->used, bytes);
  if (start + bytes > room()) {
    return;
  }
  event_header *header = (event_header *)((char *)(journal + 1) + start);
  header->size = (uint32_t)payload.size;
  atomic_thread_fence(memory_order_release);
  memcpy(header + 1, payload.data, payload.size);
  header->process = own.process & 0xFFFFFFFU;
  atomic_thread_fence(memory_order_release);
  header->kind = kind & 0xFU;
}

void journal_add_reading(event_kind kind, const reading *what) {
  atomic_fetch_add(&own.readings,
                   kind != EVENT_ALLOCATION && kind != EVENT_SITE_SUM);
  journal_add(kind, (span){(const char *)what, sizeof *what});
}

void journal_add_files(span lines) {
  journal_add(EVENT_FILES, lines);
  if (own.file_lines_size + lines.size <= FILE_LINE_BYTES) {
    memcpy(own.memory->file_lines + own.file_lines_size, lines.data,
           lines.size);
    own.file_lines_size += lines.size;
  }
}

int32_t journal_add_stack(event_kind kind, span text) {
  if (text.size == 0) {
    return 0;
  }
  const uint64_t hash = hash_text(text, kind);
  cached_stack *cached = &own.memory->stacks[hash % CACHED_STACKS];
  if (cached->hash != hash || cached->text == 0) {
    journal_add(kind, text);
    *cached = (cached_stack){hash, ++own.texts};
  }
  return cached->text;
}

void journal_prepare(void) {
  const size_t used = atomic_load(&journal->used);
  if (own.prepared == 0) {
    (void)madvise(own.memory->stacks, sizeof own.memory->stacks,
                  POPULATE_FOR_WRITING);
  }
  if (used + PREPARED_BYTES / 2 > own.prepared && used < room()) {
    const size_t start = used / PREPARED_BYTES * PREPARED_BYTES;
    own.prepared = start + 2 * PREPARED_BYTES < own.capacity
                       ? start + 2 * PREPARED_BYTES
                       : own.capacity;
    (void)madvise((char *)journal + start, own.prepared - start,
                  POPULATE_FOR_WRITING);
  }
}

unsigned journal_back_off(void) {
  const size_t by_size = atomic_load(&journal->used) / own.step;
  const size_t by_count = own.backs_off_early
                              ? atomic_load(&own.readings) / EARLY_STEP_READINGS
                              : 0;
  const size_t steps = by_size > by_count ? by_size : by_count;
  return steps < 30 ? (unsigned)steps : 30;
}

span journal_events(void) {
  if (journal == NULL) {
    return SPAN_OF("");
  }
  const size_t used = atomic_load(&journal->used);
  return (span){(const char *)(journal + 1), used < room() ? used : room()};
}

#endif
