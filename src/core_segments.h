// Cuts a native stack into the parts worth showing: one for each time that R
// entered native code, without the interpreter's own frames.
#ifndef PROFTREE_CORE_SEGMENTS_H
#define PROFTREE_CORE_SEGMENTS_H

#include "core_native.h"

typedef struct {
  size_t first; // in `places`
  size_t count;
  int32_t entry; // the outermost place that is not R's own, or 0
} segment;

typedef struct {
  const native_tables *tables;
  int32_t own_library; // frames outside its last call into R are not the code's
  uint8_t *place_roles; // by place
  id_vector path;
  // Of the last stack, outermost first. All segments but the last called back
  // into R; the last is where the sample was, and may be empty.
  id_vector places;
  VECTOR(segment) segments;
} segmenter;

bool segmenter_init(segmenter *self, const native_tables *tables,
                    int32_t own_library);

// For an allocation, the frames that were writing its record go.
bool cut_segments(segmenter *self, int32_t stack, bool is_allocation);

void segmenter_free(segmenter *self);

#endif
