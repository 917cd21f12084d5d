// Encodes pprof's `Profile` message, as a protocol buffer.
#ifndef PROFTREE_CORE_PPROF_H
#define PROFTREE_CORE_PPROF_H

#include "core_paths.h"

// Strings are ids into `strings`; none is the empty string.
typedef struct {
  int32_t string_count;
  const span *strings;
  int32_t comment;

  int32_t type_count; // the first is the default
  const int32_t *type_name;
  const int32_t *type_unit;

  int32_t function_count;
  const int32_t *function_name;
  const int32_t *function_file;

  int32_t location_count;
  const int32_t *location_function;
  const int32_t *location_line;

  parent_list tree;
  const int32_t *node_location; // none for a node that is left out

  // A sample's stack is the locations from its node up.
  int32_t sample_count;
  const int32_t *sample_node;
  const double *const *values; // by type, then sample
} pprof_profile;

status encode_pprof(const pprof_profile *source, byte_vector *out);

#endif
