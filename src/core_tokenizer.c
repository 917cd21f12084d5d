// Most of a log is repetition, and two shortcuts skip it. A text seen before is
// found by its length and 64-bit hash; the text itself is not kept, which
// bounds memory, and a million distinct stacks collide with a chance under one
// in ten million. A new text usually ends in the same outer frames as the last
// new one, so only its inner frames are scanned.
#include "core_tokenizer.h"

#include "core_hash.h"
#include "core_syntax.h"

static known_text *known_slot(const tokenizer *self, uint64_t hash,
                              uint32_t size) {
  const size_t mask = self->known_slots - 1;
  known_text *slot = &self->known[hash & mask];
  while (slot->size != 0 && (slot->hash != hash || slot->size != size)) {
    slot = &self->known[((size_t)(slot - self->known) + 1) & mask];
  }
  return slot;
}

static bool grow_known(tokenizer *self) {
  known_text *const old = self->known;
  const size_t old_slots = self->known_slots;
  const size_t slots = old_slots == 0 ? 256 : old_slots * 2;
  known_text *fresh = calloc(slots, sizeof *fresh);
  if (fresh == NULL) {
    return false;
  }
  self->known = fresh;
  self->known_slots = slots;
  for (size_t i = 0; i < old_slots; i++) {
    if (old[i].size != 0) {
      *known_slot(self, old[i].hash, old[i].size) = old[i];
    }
  }
  free(old);
  return true;
}

static void forget_texts(tokenizer *self) {
  self->seed++;
  self->last_text.size = 0;
  self->last_marks.size = 0;
}

// The place that holds the store's file for a number; 0 there until defined.
static int32_t *file_entry(tokenizer *self, int32_t number) {
  const int32_t id = pair_intern(&self->file_numbers, self->epoch, number);
  if (id == 0 ||
      ((size_t)id > self->file_ids.size && !VECTOR_PUSH(self->file_ids, 0))) {
    store_fail(self->store, STATUS_NO_MEMORY);
    return NULL;
  }
  return &self->file_ids.at[id - 1];
}

void tokenizer_define_file(tokenizer *self, int32_t number, span path) {
  const size_t numbers_seen = self->file_ids.size;
  int32_t *entry = file_entry(self, number);
  const int32_t file = store_file(self->store, path);
  if (entry == NULL || *entry == file) {
    return;
  }
  *entry = file;
  if (self->file_ids.size == numbers_seen) {
    forget_texts(self);
  }
}

void tokenizer_forget_files(tokenizer *self) {
  if (self->file_ids.size > 0) {
    self->epoch++;
    forget_texts(self);
  }
}

bool closes_name(span rest) {
  int32_t file = 0;
  int32_t line = 0;
  if (rest.size == 0) {
    return true;
  }
  return take_literal(&rest, SPAN_OF(" ")) &&
         (rest.size == 0 || rest.data[0] == '"' ||
          take_reference(&rest, &file, &line));
}

// Takes `"name" ` and returns the name's id, or why it could not.
static int32_t take_name(tokenizer *self, span *text) {
  if (!take_literal(text, SPAN_OF("\""))) {
    return STACK_DAMAGED;
  }
  for (size_t size = 0; size < text->size; size++) {
    if (text->data[size] == '\0') {
      return STACK_DAMAGED;
    }
    if (text->data[size] != '"') {
      continue;
    }
    span rest = span_after(*text, size + 1);
    const bool closed = closes_name(rest);
    const bool spaced = take_literal(&rest, SPAN_OF(" "));
    if (closed) {
      const span name = {text->data, size};
      *text = rest;
      return store_name(self->store, name);
    }
    // Two processes wrote their samples on one line.
    heap_levels levels;
    if (spaced && take_levels(&rest, &levels)) {
      return STACK_DAMAGED;
    }
  }
  return STACK_NAME_OPEN;
}

// Takes one frame and returns its id, or why it could not.
static int32_t take_frame(tokenizer *self, span *text) {
  int32_t number = 0;
  int32_t line = 0;
  int32_t location = 0;
  if (text->data[0] != '"' && take_reference(text, &number, &line)) {
    const int32_t *file = file_entry(self, number);
    location = store_location(self->store, file == NULL ? 0 : *file, line);
    if (text->size == 0) {
      return store_frame(self->store, 0, location);
    }
  }
  const int32_t name = take_name(self, text);
  return name < 0 ? name : store_frame(self->store, name, location);
}

static size_t shared_ending(span a, span b) {
  const size_t most = a.size < b.size ? a.size : b.size;
  size_t shared = 0;
  while (shared + 8 <= most && load_word(a.data + a.size - shared - 8) ==
                                   load_word(b.data + b.size - shared - 8)) {
    shared += 8;
  }
  while (shared < most &&
         a.data[a.size - shared - 1] == b.data[b.size - shared - 1]) {
    shared++;
  }
  return shared;
}

// Puts the scanned frames on top of the last text's `kept` outer ones.
static int32_t push_scanned(tokenizer *self, size_t kept, span text) {
  if (kept + self->scanned.size > MAX_STACK_DEPTH) {
    return store_fail(self->store, STATUS_TOO_DEEP);
  }
  self->last_text.size = 0;
  if (!bytes_append(&self->last_text, text) ||
      !VECTOR_RESERVE(self->last_marks, kept + self->scanned.size)) {
    self->last_marks.size = 0;
    return store_fail(self->store, STATUS_NO_MEMORY);
  }
  int32_t stack = kept == 0 ? 0 : self->last_marks.at[kept - 1].id;
  for (size_t i = self->scanned.size; i-- > 0;) {
    const frame_mark mark = self->scanned.at[i];
    stack = store_push(self->store, stack, mark.id);
    self->last_marks.at[kept++] = (frame_mark){mark.from_end, stack};
  }
  self->last_marks.size = kept;
  return stack;
}

static int32_t scan(tokenizer *self, span text) {
  const size_t shared = shared_ending(text, bytes_span(&self->last_text));
  size_t kept = self->last_marks.size;
  self->scanned.size = 0;
  for (span rest = text;;) {
    const size_t reach = rest.size < shared ? rest.size : shared;
    while (kept > 0 && self->last_marks.at[kept - 1].from_end > reach) {
      kept--;
    }
    if (rest.size == (kept == 0 ? 0 : self->last_marks.at[kept - 1].from_end)) {
      return push_scanned(self, kept, text);
    }
    frame_mark mark = {(uint32_t)rest.size, 0};
    mark.id = take_frame(self, &rest);
    if (mark.id <= 0) {
      return mark.id;
    }
    if (!VECTOR_PUSH(self->scanned, mark)) {
      return store_fail(self->store, STATUS_NO_MEMORY);
    }
  }
}

int32_t tokenize(tokenizer *self, span text) {
  if (text.size == 0) {
    return 0;
  }
  if (self->known_count * 2 >= self->known_slots && !grow_known(self)) {
    return store_fail(self->store, STATUS_NO_MEMORY);
  }
  const uint64_t hash = hash_text(text, self->seed);
  known_text *slot = known_slot(self, hash, (uint32_t)text.size);
  if (slot->size != 0) {
    return slot->stack;
  }
  const int32_t stack = scan(self, text);
  if (stack > 0) {
    *slot = (known_text){hash, (uint32_t)text.size, stack};
    self->known_count++;
  }
  return stack;
}

int32_t tokenize_unquoted(tokenizer *self, span text) {
  if (span_has(text, '"') || span_has(text, '\0')) {
    return STACK_DAMAGED;
  }
  int32_t stack = 0;
  int32_t depth = 0;
  for (size_t end = text.size; end > 0;) {
    size_t start = end;
    while (start > 0 && text.data[start - 1] != ' ') {
      start--;
    }
    if (start == end) {
      end--;
      continue;
    }
    if (++depth > MAX_STACK_DEPTH) {
      return store_fail(self->store, STATUS_TOO_DEEP);
    }
    stack = store_push_name(self->store, stack,
                            (span){text.data + start, end - start});
    end = start;
  }
  return stack;
}

void tokenizer_free(tokenizer *self) {
  pair_table_free(&self->file_numbers);
  free(self->file_ids.at);
  free(self->known);
  free(self->last_text.at);
  free(self->last_marks.at);
  free(self->scanned.at);
  *self = (tokenizer){.store = self->store};
}
