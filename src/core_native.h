// The native stacks of a recording.
#ifndef PROFTREE_CORE_NATIVE_H
#define PROFTREE_CORE_NATIVE_H

#include "core_intern.h"
#include "core_journal.h"

typedef struct {
  string_table libraries; // each a library_record and a path
  pair_table places;      // (library, offset); library 0 is none
  pair_table stacks;      // (parent, place)
  int32_t evaluator;      // the place of Rf_eval()
  // Filled in by name_places(), after the run
  string_table names;
  id_vector place_name; // 0 where there is none
} native_tables;

static inline span library_path(span library) {
  return (span){library.data + sizeof(library_record),
                library.size - sizeof(library_record)};
}

// `numbering` holds a library's id for each of one process's numbers for them.
// Each returns 0 if memory ran out.
int32_t native_place(native_tables *self, const id_vector *numbering,
                     native_frame frame);
int32_t native_stack(native_tables *self, const id_vector *numbering,
                     span frames);

void native_tables_free(native_tables *self);

#endif
