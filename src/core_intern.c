#include "core_intern.h"

#include "core_hash.h"

enum { FIRST_SLOT_COUNT = 256 };

// Replaces the slots with more, empty ones.
static bool grow_slots(int32_t **slots, size_t *count) {
  const size_t grown = *count == 0 ? FIRST_SLOT_COUNT : *count * 4;
  int32_t *fresh = calloc(grown, sizeof *fresh);
  if (fresh == NULL) {
    return false;
  }
  free(*slots);
  *slots = fresh;
  *count = grown;
  return true;
}

static void place(int32_t *slots, size_t count, size_t hash, int32_t id) {
  size_t slot = hash & (count - 1);
  while (slots[slot] != 0) {
    slot = (slot + 1) & (count - 1);
  }
  slots[slot] = id;
}

static size_t hash_pair(pair key) {
  const uint64_t packed =
      (uint64_t)(uint32_t)key.first << 32 | (uint32_t)key.second;
  return (size_t)hash_mix(packed ^ HASH_A, HASH_B);
}

static bool make_room(pair_table *table, bool is_tree) {
  if (!grow_slots(&table->slots, &table->slot_count)) {
    return false;
  }
  for (int32_t id = 1; id <= pair_count(table); id++) {
    const pair held = pair_at(table, id);
    if (!is_tree || held.first != id - 1) {
      place(table->slots, table->slot_count, hash_pair(held), id);
    }
  }
  return true;
}

static inline int32_t find_or_add(pair_table *table, int32_t first,
                                  int32_t second, bool is_tree) {
  if (table->slots_used * 2 >= table->slot_count &&
      !make_room(table, is_tree)) {
    return 0;
  }
  const pair key = {first, second};
  const size_t mask = table->slot_count - 1;
  size_t slot = hash_pair(key) & mask;
  for (; table->slots[slot] != 0; slot = (slot + 1) & mask) {
    const pair held = pair_at(table, table->slots[slot]);
    if (held.first == first && held.second == second) {
      return table->slots[slot];
    }
  }
  if (!VECTOR_PUSH(table->items, key)) {
    return 0;
  }
  table->slots_used++;
  return table->slots[slot] = pair_count(table);
}

int32_t pair_intern(pair_table *table, int32_t first, int32_t second) {
  return find_or_add(table, first, second, false);
}

// Most nodes come straight after their parent, and are found there. They need
// no slot, which saves the cache misses that are most of the cost.
int32_t child_intern(pair_table *tree, int32_t parent, int32_t label) {
  const pair key = {parent, label};
  if (parent == pair_count(tree)) {
    return VECTOR_PUSH(tree->items, key) ? parent + 1 : 0;
  }
  const pair next = pair_at(tree, parent + 1);
  if (next.first == parent && next.second == label) {
    return parent + 1;
  }
  return find_or_add(tree, parent, label, true);
}

void pair_table_free(pair_table *table) {
  free(table->items.at);
  free(table->slots);
  *table = (pair_table){0};
}

int32_t string_intern(string_table *table, span text) {
  if (table->items.size * 2 >= table->slot_count) {
    if (!grow_slots(&table->slots, &table->slot_count)) {
      return 0;
    }
    for (int32_t id = 1; id <= string_count(table); id++) {
      place(table->slots, table->slot_count, table->items.at[id - 1].hash, id);
    }
  }
  const uint32_t hash = (uint32_t)hash_text(text, 0);
  const size_t mask = table->slot_count - 1;
  size_t slot = hash & mask;
  for (; table->slots[slot] != 0; slot = (slot + 1) & mask) {
    const string_entry held = table->items.at[table->slots[slot] - 1];
    if (held.hash == hash && held.size == text.size &&
        memcmp(table->bytes.at + held.offset, text.data, text.size) == 0) {
      return table->slots[slot];
    }
  }
  const string_entry entry = {(uint32_t)table->bytes.size, (uint32_t)text.size,
                              hash};
  if (!bytes_append(&table->bytes, text) || !VECTOR_PUSH(table->items, entry)) {
    return 0;
  }
  return table->slots[slot] = string_count(table);
}

void string_table_free(string_table *table) {
  free(table->bytes.at);
  free(table->items.at);
  free(table->slots);
  *table = (string_table){0};
}
