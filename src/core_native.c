#include "core_native.h"

#include <string.h>

int32_t native_place(native_tables *self, const id_vector *numbering,
                     native_frame frame) {
  const bool is_known = frame.library > 0 && frame.library <= numbering->size;
  return pair_intern(&self->places,
                     is_known ? numbering->at[frame.library - 1] : 0,
                     (int32_t)frame.offset);
}

int32_t native_stack(native_tables *self, const id_vector *numbering,
                     span frames) {
  int32_t stack = 0;
  for (size_t i = frames.size / sizeof(native_frame); i-- > 0;) {
    native_frame frame;
    memcpy(&frame, frames.data + i * sizeof frame, sizeof frame);
    const int32_t place = native_place(self, numbering, frame);
    stack = place == 0 ? 0 : pair_intern(&self->stacks, stack, place);
    if (stack == 0) {
      break;
    }
  }
  return stack;
}

void native_tables_free(native_tables *self) {
  string_table_free(&self->libraries);
  string_table_free(&self->names);
  pair_table_free(&self->places);
  pair_table_free(&self->stacks);
  free(self->place_name.at);
}
