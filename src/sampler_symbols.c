#define _GNU_SOURCE
#include "sampler.h"

#ifdef HAVE_SAMPLER

#include <dlfcn.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core_elf.h"
#include "core_syntax.h"
#include "sampler_symbols.h"

enum { PATH_BYTES = 4097 };

typedef char *demangler(const char *name, char *buffer, size_t *size,
                        int *result);

// Empty unless this is the very build that was loaded.
static span map_library(const char *path, span build_id) {
  span file = {NULL, 0};
  struct stat about;
  const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) {
    return file;
  }
  if (fstat(descriptor, &about) == 0 && S_ISREG(about.st_mode)) {
    const size_t size = (size_t)about.st_size;
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    file = bytes == MAP_FAILED ? file : (span){bytes, size};
  }
  (void)close(descriptor);
  if (file.size > 0 && !span_equals(elf_file_build_id(file), build_id)) {
    (void)munmap((void *)file.data, file.size);
    file.size = 0;
  }
  return file;
}

// Where distributions install the symbols that they strip.
static void debug_file_path(span build_id, char *path) {
  int size = snprintf(path, PATH_BYTES, "/usr/lib/debug/.build-id/");
  for (size_t i = 0; i < build_id.size; i++) {
    size += snprintf(path + size, 4, i == 0 ? "%02x/" : "%02x",
                     (unsigned char)build_id.data[i]);
  }
  (void)snprintf(path + size, sizeof ".debug", ".debug");
}

// A compiler's copies of a function (`f.isra.0`, `f.cold`) and its versions
// (`f@GLIBC_2.2`) are all that function.
static int32_t intern_name(string_table *names, span symbol,
                           demangler *demangle) {
  char *name = strndup(symbol.data, symbol.size);
  if (name == NULL) {
    return 0;
  }
  name[1 + strcspn(name + 1, ".@")] = '\0';
  int result = 0;
  char *readable = demangle != NULL && strncmp(name, "_Z", 2) == 0
                       ? demangle(name, NULL, NULL, &result)
                       : NULL;
  const char *shown = readable != NULL ? readable : name;
  const int32_t id = string_intern(names, (span){shown, strlen(shown)});
  free(readable);
  free(name);
  return id;
}

typedef struct {
  int32_t library;
  uint32_t offset;
  int32_t place;
} wanted_place;

static int by_library_and_offset(const void *left, const void *right) {
  const wanted_place *a = left;
  const wanted_place *b = right;
  if (a->library != b->library) {
    return a->library < b->library ? -1 : 1;
  }
  return (a->offset > b->offset) - (a->offset < b->offset);
}

static bool name_in_library(native_tables *tables, const wanted_place *wanted,
                            size_t count, demangler *demangle) {
  const span library = string_at(&tables->libraries, wanted[0].library);
  const span own_path = library_path(library);
  library_record record;
  memcpy(&record, library.data, sizeof record);
  const span build_id = {record.build_id, record.build_id_size};
  char path[PATH_BYTES];
  (void)snprintf(path, sizeof path, "%.*s", (int)own_path.size, own_path.data);
  span files[2];
  files[0] = map_library(own_path.size > 0 ? path : "/proc/self/exe", build_id);
  debug_file_path(build_id, path);
  files[1] = map_library(path, build_id);

  uint32_t *offsets = calloc(count, sizeof *offsets);
  span *symbols = calloc(count, sizeof *symbols);
  bool ok = offsets != NULL && symbols != NULL;
  for (size_t i = 0; ok && i < count; i++) {
    offsets[i] = wanted[i].offset;
  }
  for (size_t i = 0; ok && i < COUNT_OF(files); i++) {
    elf_name_offsets(files[i], offsets, count, symbols);
  }
  for (size_t i = 0; ok && i < count; i++) {
    if (symbols[i].size > 0) {
      const int32_t name = intern_name(&tables->names, symbols[i], demangle);
      tables->place_name.at[wanted[i].place - 1] = name;
      ok = name != 0;
    }
  }
  for (size_t i = 0; i < COUNT_OF(files); i++) {
    if (files[i].size > 0) {
      (void)munmap((void *)files[i].data, files[i].size);
    }
  }
  free(offsets);
  free(symbols);
  return ok;
}

// Any library with C++ names in it has loaded the C++ runtime.
static demangler *find_demangler(void **runtime) {
  const char *const runtimes[] = {"libstdc++.so.6", "libc++abi.so.1"};
  for (size_t i = 0; i < COUNT_OF(runtimes) && *runtime == NULL; i++) {
    *runtime = dlopen(runtimes[i], RTLD_LAZY);
  }
  void *address = *runtime == NULL ? NULL : dlsym(*runtime, "__cxa_demangle");
  demangler *demangle = NULL;
  memcpy((void *)&demangle, &address, sizeof demangle);
  return demangle;
}

status name_places(native_tables *tables) {
  const size_t count = tables->places.items.size;
  wanted_place *wanted = calloc(count + 1, sizeof *wanted);
  bool ok = wanted != NULL;
  for (int32_t place = 1; ok && (size_t)place <= count; place++) {
    const pair at = pair_at(&tables->places, place);
    wanted[place - 1] = (wanted_place){at.first, (uint32_t)at.second, place};
    ok = VECTOR_PUSH(tables->place_name, 0);
  }
  if (ok) {
    qsort(wanted, count, sizeof *wanted, by_library_and_offset);
  }
  void *runtime = NULL;
  demangler *demangle = find_demangler(&runtime);
  for (size_t first = 0, end = 0; ok && first < count; first = end) {
    while (end < count && wanted[end].library == wanted[first].library) {
      end++;
    }
    ok = wanted[first].library == 0 ||
         name_in_library(tables, wanted + first, end - first, demangle);
  }
  if (runtime != NULL) {
    (void)dlclose(runtime);
  }
  free(wanted);
  return ok ? STATUS_OK : STATUS_NO_MEMORY;
}

#endif
