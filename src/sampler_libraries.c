#define _GNU_SOURCE
#include "sampler.h"

#ifdef HAVE_SAMPLER

#include <link.h>
#include <unwind.h>

#include "core_elf.h"
#include "core_hash.h"
#include "sampler_journal.h"
#include "sampler_libraries.h"

enum { MAX_LIBRARIES = 4096, MAX_MAPPED = 128, MAX_PATH_BYTES = 4096 };

typedef struct {
  uintptr_t start;
  uintptr_t end;
  uintptr_t base;
  uint32_t library;
} mapped_code;

static struct {
  uint64_t identities[MAX_LIBRARIES]; // of those in the journal
  uint32_t count;
  mapped_code mapped[MAX_MAPPED];
  size_t mapped_count;
  unsigned long long changes;
  mapped_code loader;
  mapped_code unwinder;
} known;

static span build_id(const struct dl_phdr_info *library) {
  span id = SPAN_OF("");
  for (size_t i = 0; i < library->dlpi_phnum && id.size == 0; i++) {
    const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
    if (segment->p_type == PT_NOTE) {
      id = elf_build_id(
          (span){(const char *)(library->dlpi_addr + segment->p_vaddr),
                 segment->p_filesz});
    }
  }
  return id;
}

static uint32_t library_number(const struct dl_phdr_info *library) {
  static struct {
    library_record record;
    char path[MAX_PATH_BYTES];
  } event;
  const span id = build_id(library);
  const size_t path_size = strnlen(library->dlpi_name, MAX_PATH_BYTES);
  memset(&event.record, 0, sizeof event.record);
  if (id.size <= sizeof event.record.build_id) {
    event.record.build_id_size = (uint32_t)id.size;
    memcpy(event.record.build_id, id.data, id.size);
  }
  memcpy(event.path, library->dlpi_name, path_size);
  const span payload = {(const char *)&event, sizeof event.record + path_size};
  const uint64_t identity = hash_text(payload, 0);
  for (uint32_t i = 0; i < known.count; i++) {
    if (known.identities[i] == identity) {
      return i + 1;
    }
  }
  if (known.count == MAX_LIBRARIES) {
    return 0;
  }
  journal_add(EVENT_LIBRARY, payload);
  known.identities[known.count] = identity;
  return ++known.count;
}

// On entry `start` is the address to look for.
static int find_code(struct dl_phdr_info *library, size_t size, void *data) {
  (void)size;
  mapped_code *code = data;
  for (size_t i = 0; i < library->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
    const uintptr_t start = library->dlpi_addr + segment->p_vaddr;
    if (segment->p_type == PT_LOAD && code->start >= start &&
        code->start < start + segment->p_memsz) {
      *code = (mapped_code){start, start + segment->p_memsz, library->dlpi_addr,
                            library_number(library)};
      return 1;
    }
  }
  return 0;
}

static mapped_code look_up(uintptr_t address) {
  mapped_code code = {.start = address};
  (void)dl_iterate_phdr(find_code, &code);
  return code;
}

static bool holds(const mapped_code *code, uintptr_t address) {
  return address >= code->start && address < code->end;
}

static native_frame frame_in(const mapped_code *code, uintptr_t address) {
  return (native_frame){code->library, (uint32_t)(address - code->base)};
}

native_frame locate_address(uintptr_t address) {
  for (size_t i = 0; i < known.mapped_count; i++) {
    if (holds(&known.mapped[i], address)) {
      return frame_in(&known.mapped[i], address);
    }
  }
  if (is_in_runtime(address)) {
    const bool is_loader = holds(&known.loader, address);
    return frame_in(is_loader ? &known.loader : &known.unwinder, address);
  }
  const mapped_code code = look_up(address);
  if (code.library == 0) {
    return (native_frame){0};
  }
  known.mapped_count %= MAX_MAPPED;
  known.mapped[known.mapped_count++] = code;
  return frame_in(&code, address);
}

static int count_changes(struct dl_phdr_info *library, size_t size,
                         void *changes) {
  (void)size;
  *(unsigned long long *)changes = library->dlpi_adds + library->dlpi_subs;
  return 1;
}

bool libraries_refresh(void) {
  const unsigned long long before = known.changes;
  (void)dl_iterate_phdr(count_changes, &known.changes);
  if (known.changes != before) {
    known.mapped_count = 0;
  }
  return known.changes != before;
}

bool is_in_runtime(uintptr_t address) {
  return holds(&known.loader, address) || holds(&known.unwinder, address);
}

void libraries_reset(void) {
  known.count = 0;
  known.mapped_count = 0;
  // The loader gives debuggers the address of one of its functions.
  known.loader = look_up(_r_debug.r_brk);
  known.unwinder = look_up((uintptr_t)_Unwind_Backtrace);
}

#endif
