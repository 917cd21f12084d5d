#include "core_pprof.h"

#include "core_rows.h"

// Field numbers, from pprof's profile.proto.
enum {
  PROFILE_SAMPLE_TYPE = 1,
  PROFILE_SAMPLE = 2,
  PROFILE_MAPPING = 3,
  PROFILE_LOCATION = 4,
  PROFILE_FUNCTION = 5,
  PROFILE_STRING = 6,
  PROFILE_COMMENT = 13,
  PROFILE_DEFAULT_TYPE = 14
};
enum { ANY_ID = 1 };
enum { TYPE_NAME = 1, TYPE_UNIT = 2 };
enum { SAMPLE_LOCATIONS = 1, SAMPLE_VALUES = 2 };
enum { MAPPING_HAS_FUNCTIONS = 7, MAPPING_HAS_FILES, MAPPING_HAS_LINES };
enum { LOCATION_MAPPING = 2, LOCATION_LINE = 4 };
enum { LINE_FUNCTION = 1, LINE_NUMBER = 2 };
enum { FUNCTION_NAME = 2, FUNCTION_FILE = 4 };

enum { WIRE_BYTES = 2, LONGEST_VARINT = 10 };

typedef struct {
  byte_vector bytes;
  bool failed;
} message;

static inline void put_varint(message *self, uint64_t value) {
  byte_vector *bytes = &self->bytes;
  if (!VECTOR_RESERVE(*bytes, bytes->size + LONGEST_VARINT)) {
    self->failed = true;
    return;
  }
  for (; value >= 0x80; value >>= 7) {
    bytes->at[bytes->size++] = (char)(value | 0x80);
  }
  bytes->at[bytes->size++] = (char)value;
}

// A field that is left out reads as 0.
static void put_id(message *self, unsigned field, int32_t id) {
  if (id > 0) {
    put_varint(self, field << 3);
    put_varint(self, (uint64_t)id);
  }
}

static void put_bytes(message *self, unsigned field, span bytes) {
  put_varint(self, field << 3 | WIRE_BYTES);
  put_varint(self, bytes.size);
  self->failed |= !bytes_append(&self->bytes, bytes);
}

// Moves `part` into a field, and leaves it empty.
static void put_part(message *self, unsigned field, message *part) {
  put_bytes(self, field, bytes_span(&part->bytes));
  self->failed |= part->failed;
  part->bytes.size = 0;
}

typedef struct {
  message whole;
  message item;
  message part;
} encoder;

static void put_sample(encoder *self, const pprof_profile *source, int32_t i) {
  bool has_value = false;
  for (int32_t type = 0; type < source->type_count; type++) {
    has_value |= source->values[type][i] > 0;
  }
  if (!has_value) {
    return;
  }
  for (int32_t node = source->sample_node[i]; node > 0;
       node = source->tree.parent[node - 1]) {
    if (source->node_location[node - 1] > 0) {
      put_varint(&self->part, (uint64_t)source->node_location[node - 1]);
    }
  }
  put_part(&self->item, SAMPLE_LOCATIONS, &self->part);
  for (int32_t type = 0; type < source->type_count; type++) {
    put_varint(&self->part, (uint64_t)whole_number(source->values[type][i]));
  }
  put_part(&self->item, SAMPLE_VALUES, &self->part);
  put_part(&self->whole, PROFILE_SAMPLE, &self->item);
}

static void put_symbols(encoder *self, const pprof_profile *source) {
  // Without a mapping that has its symbols, pprof looks for a binary.
  put_id(&self->item, ANY_ID, 1);
  put_id(&self->item, MAPPING_HAS_FUNCTIONS, true);
  put_id(&self->item, MAPPING_HAS_FILES, true);
  put_id(&self->item, MAPPING_HAS_LINES, true);
  put_part(&self->whole, PROFILE_MAPPING, &self->item);
  for (int32_t i = 0; i < source->location_count; i++) {
    put_id(&self->item, ANY_ID, i + 1);
    put_id(&self->item, LOCATION_MAPPING, 1);
    put_id(&self->part, LINE_FUNCTION, source->location_function[i]);
    put_id(&self->part, LINE_NUMBER, source->location_line[i]);
    put_part(&self->item, LOCATION_LINE, &self->part);
    put_part(&self->whole, PROFILE_LOCATION, &self->item);
  }
  // With a system name, pprof would demangle `<Anonymous>` away.
  for (int32_t i = 0; i < source->function_count; i++) {
    put_id(&self->item, ANY_ID, i + 1);
    put_id(&self->item, FUNCTION_NAME, source->function_name[i]);
    put_id(&self->item, FUNCTION_FILE, source->function_file[i]);
    put_part(&self->whole, PROFILE_FUNCTION, &self->item);
  }
  put_bytes(&self->whole, PROFILE_STRING, SPAN_OF(""));
  for (int32_t i = 0; i < source->string_count; i++) {
    put_bytes(&self->whole, PROFILE_STRING, source->strings[i]);
  }
}

status encode_pprof(const pprof_profile *source, byte_vector *out) {
  encoder self = {.whole.bytes = *out};
  for (int32_t type = 0; type < source->type_count; type++) {
    put_id(&self.item, TYPE_NAME, source->type_name[type]);
    put_id(&self.item, TYPE_UNIT, source->type_unit[type]);
    put_part(&self.whole, PROFILE_SAMPLE_TYPE, &self.item);
  }
  for (int32_t i = 0; i < source->sample_count && !self.whole.failed; i++) {
    put_sample(&self, source, i);
  }
  put_symbols(&self, source);
  put_id(&self.whole, PROFILE_COMMENT, source->comment);
  if (source->type_count > 0) {
    put_id(&self.whole, PROFILE_DEFAULT_TYPE, source->type_name[0]);
  }
  free(self.item.bytes.at);
  free(self.part.bytes.at);
  *out = self.whole.bytes;
  return self.whole.failed ? STATUS_NO_MEMORY : STATUS_OK;
}
