#include "core_profile.h"

#include <string.h>

// An id below `low` wraps round to more than any count.
bool all_within(const int32_t *ids, int32_t count, int32_t low, int32_t high) {
  const uint32_t choices = (uint32_t)(high - low + 1);
  for (int32_t i = 0; i < count; i++) {
    if ((uint32_t)ids[i] - (uint32_t)low >= choices) {
      return false;
    }
  }
  return true;
}

// As all_within() from 1, but R's NA is allowed too.
static bool all_ids(const int32_t *ids, int32_t count, int32_t high) {
  bool within = true;
  for (int32_t i = 0; i < count; i++) {
    within &= ((ids[i] >= 1) & (ids[i] <= high)) | (ids[i] == INT32_MIN);
  }
  return within;
}

bool profile_is_valid(const profile *self, int32_t file_count) {
  for (int32_t i = 0; i < self->stack_count; i++) {
    if ((uint32_t)self->stack_parent[i] > (uint32_t)i) {
      return false;
    }
  }
  return all_ids(self->frame_function, self->frame_count,
                 self->function_count) &&
         all_ids(self->frame_file, self->frame_count, file_count) &&
         all_within(self->stack_frame, self->stack_count, 1,
                    self->frame_count) &&
         all_within(self->sample_stack, self->sample_count, 0,
                    self->stack_count);
}

int32_t profile_find_function(const profile *self, const char *name) {
  for (int32_t i = 0; i < self->function_count; i++) {
    if (self->function_name[i][0] == name[0] && !self->function_is_native[i] &&
        strcmp(self->function_name[i], name) == 0) {
      return i + 1;
    }
  }
  return 0;
}
