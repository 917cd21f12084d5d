// Tables that give equal values the same id, counting from 1 in order of first
// appearance. All zeros is an empty table; an id of 0 means memory ran out.
#ifndef PROFTREE_CORE_INTERN_H
#define PROFTREE_CORE_INTERN_H

#include "core_base.h"

typedef struct {
  int32_t first;
  int32_t second;
} pair;

typedef struct {
  VECTOR(pair) items;
  int32_t *slots;
  size_t slot_count;
  size_t slots_used;
} pair_table;

int32_t pair_intern(pair_table *table, int32_t first, int32_t second);

// The same, faster, for a tree: `parent` is 0 or an id of this table. A table
// is filled by one of these two functions only.
int32_t child_intern(pair_table *tree, int32_t parent, int32_t label);

void pair_table_free(pair_table *table);

static inline pair pair_at(const pair_table *table, int32_t id) {
  return table->items.at[id - 1];
}

static inline int32_t pair_count(const pair_table *table) {
  return (int32_t)table->items.size;
}

typedef struct {
  uint32_t offset;
  uint32_t size;
  uint32_t hash;
} string_entry;

typedef struct {
  byte_vector bytes;
  VECTOR(string_entry) items;
  int32_t *slots;
  size_t slot_count;
} string_table;

int32_t string_intern(string_table *table, span text);
void string_table_free(string_table *table);

static inline span string_at(const string_table *table, int32_t id) {
  const string_entry entry = table->items.at[id - 1];
  return (span){table->bytes.at + entry.offset, entry.size};
}

static inline int32_t string_count(const string_table *table) {
  return (int32_t)table->items.size;
}

#endif
