// Merges each sample's native stack into its R stack.
#ifndef PROFTREE_CORE_WEAVE_H
#define PROFTREE_CORE_WEAVE_H

#include "core_recording.h"

// In the store, a native function's name ends in this and its library's name.
#define LIBRARY_SEPARATOR "\x1F"

// What is known of the R function with a given name.
enum {
  CALLS_NOTHING_NATIVE = 0, // or else the id of the library that it calls
  CALLS_SOME_LIBRARY = -1,
  IS_FOREIGN_CALL = -2, // .Call() and its like
  IS_MARKER = -3        // the profiled code runs under it
};

typedef struct {
  const int32_t *name_calls; // by the store's name
  const span *library_names; // by library
  int32_t own_library;
} weave_facts;

status weave_native(recording *into, weave_facts facts);

#endif
