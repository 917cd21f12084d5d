// Reads the symbols of a 64-bit little-endian ELF file, which may be damaged in
// any way. Nothing here allocates.
#ifndef PROFTREE_CORE_ELF_H
#define PROFTREE_CORE_ELF_H

#include "core_base.h"

// The build id among some notes, or an empty span.
span elf_build_id(span notes);
span elf_file_build_id(span file);

// Names the function that holds each of `count` ascending offsets. `names`
// point into the file, and start out as empty spans or as another file's. An
// offset that no symbol covers is left alone.
void elf_name_offsets(span file, const uint32_t *offsets, size_t count,
                      span *names);

#endif
