// Most of a log is repetition. A sample seen before is found by its length and
// 64-bit hash; the text itself is not kept, which bounds memory, and a million
// distinct stacks collide with a chance under one in ten million. A new sample
// nearly always ends in a recent text, the stack of its callers, so only the
// frames before that are scanned, and those are nearly always recent too.
#include "core_tokenizer.h"

#include "core_hash.h"
#include "core_syntax.h"

enum {
  BLOCK_BYTES = 16,
  // Few enough for the processor's cache. A text that is dropped costs little.
  RECENT_SLOTS = 1 << 14
};

// A text's hash is a sum over its blocks, which count from its end. So the hash
// of any ending follows from that of a longer one, by taking blocks away.
typedef struct {
  const char *end;
  uint64_t seed;
  size_t blocks;
  uint64_t sum;
} ending_hash;

static inline uint64_t block_term(const ending_hash *self, size_t block) {
  const char *const at = self->end - (block + 1) * BLOCK_BYTES;
  return hash_mix(load_word(at) ^ ((self->seed ^ HASH_A) + block * HASH_C),
                  load_word(at + 8) ^ (HASH_B + block * HASH_D));
}

static inline ending_hash sum_blocks(span text, uint64_t seed) {
  ending_hash self = {text.data + text.size, seed, text.size / BLOCK_BYTES, 0};
  for (size_t block = 0; block < self.blocks; block++) {
    self.sum += block_term(&self, block);
  }
  return self;
}

// Each ending must be no longer than the last.
static inline uint64_t hash_ending(ending_hash *self, span ending) {
  if (ending.size < BLOCK_BYTES) {
    return hash_text(ending, self->seed);
  }
  while (self->blocks > ending.size / BLOCK_BYTES) {
    self->sum -= block_term(self, --self->blocks);
  }
  const uint64_t start = hash_block(ending.data, self->seed ^ HASH_D);
  return hash_mix((self->sum + start) ^ HASH_B, HASH_C + ending.size);
}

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
  for (size_t i = 0; old != NULL && i < old_slots; i++) {
    if (old[i].size != 0) {
      *known_slot(self, old[i].hash, old[i].size) = old[i];
    }
  }
  free(old);
  return true;
}

// The id that the text was remembered with, or 0.
static int32_t recall(const tokenizer *self, known_text text) {
  const known_text *slot = &self->recent[text.hash % RECENT_SLOTS];
  return slot->hash == text.hash && slot->size == text.size ? slot->id : 0;
}

static void remember(tokenizer *self, known_text text) {
  self->recent[text.hash % RECENT_SLOTS] = text;
}

static void forget_texts(tokenizer *self) {
  self->seed = hash_mix(self->seed ^ HASH_A, HASH_B);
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
    const char *quote = memchr(text->data + size, '"', text->size - size);
    if (quote == NULL) {
      break;
    }
    size = (size_t)(quote - text->data);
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
static int32_t parse_frame(tokenizer *self, span *text) {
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

// How long the first frame is if its name has no space, or 0.
static size_t plain_frame_size(span text) {
  const char *const end = text.data + text.size;
  const char *space = memchr(text.data, ' ', text.size);
  if (space != NULL && text.data[0] != '"') {
    space = memchr(space + 1, ' ', (size_t)(end - space - 1));
  }
  return space != NULL && closes_name((span){space, (size_t)(end - space)})
             ? (size_t)(space + 1 - text.data)
             : 0;
}

// As parse_frame(), from the cache if it can.
static int32_t take_frame(tokenizer *self, span *text) {
  const span frame = {text->data, plain_frame_size(*text)};
  const span rest = span_after(*text, frame.size);
  // The same text as a stack has another seed.
  known_text known = {hash_text(frame, ~self->seed), (uint32_t)frame.size, 0};
  known.id = recall(self, known);
  if (known.id != 0) {
    *text = rest;
    return known.id;
  }
  known.id = parse_frame(self, text);
  if (known.id > 0 && text->size == rest.size) {
    remember(self, known);
  }
  return known.id;
}

static bool is_too_deep(const store *tables, int32_t stack, size_t depth) {
  for (; stack != 0; stack = store_parent(tables, stack)) {
    depth++;
  }
  return depth > MAX_STACK_DEPTH;
}

// Puts the scanned frames on top of `stack`.
static int32_t push_scanned(tokenizer *self, int32_t stack, span text) {
  // Each frame takes more than two bytes, so most stacks need no counting.
  if (text.size / 2 > MAX_STACK_DEPTH &&
      is_too_deep(self->store, stack, self->scanned.size)) {
    return store_fail(self->store, STATUS_TOO_DEEP);
  }
  const int32_t older = pair_count(&self->store->stacks);
  for (size_t i = self->scanned.size; i-- > 0;) {
    known_text ending = self->scanned.at[i];
    ending.id = stack = store_push(self->store, stack, ending.id);
    // Callers that were seen only once would crowd out the others.
    if (stack != 0 && (i == 0 || stack <= older)) {
      remember(self, ending);
    }
  }
  return stack;
}

// Scans frames until the rest of the text is a known stack.
static int32_t scan(tokenizer *self, span text, ending_hash hashes) {
  if (span_has(text, '\0')) {
    return STACK_DAMAGED;
  }
  self->scanned.size = 0;
  int32_t callers = 0;
  for (span rest = text; rest.size > 0;) {
    known_text ending = {hash_ending(&hashes, rest), (uint32_t)rest.size, 0};
    callers = recall(self, ending);
    if (callers != 0) {
      break;
    }
    ending.id = take_frame(self, &rest);
    if (ending.id <= 0) {
      return ending.id;
    }
    if (!VECTOR_PUSH(self->scanned, ending)) {
      return store_fail(self->store, STATUS_NO_MEMORY);
    }
  }
  return push_scanned(self, callers, text);
}

int32_t tokenize(tokenizer *self, span text) {
  if (text.size == 0) {
    return 0;
  }
  if (self->recent == NULL) {
    self->recent = calloc(RECENT_SLOTS, sizeof *self->recent);
  }
  if (self->recent == NULL ||
      (self->known_count * 2 >= self->known_slots && !grow_known(self))) {
    return store_fail(self->store, STATUS_NO_MEMORY);
  }
  ending_hash hashes = sum_blocks(text, self->seed);
  known_text whole = {hash_ending(&hashes, text), (uint32_t)text.size, 0};
  known_text *slot = known_slot(self, whole.hash, whole.size);
  if (slot->size != 0) {
    return slot->id;
  }
  whole.id = scan(self, text, hashes);
  if (whole.id > 0) {
    *slot = whole;
    self->known_count++;
  }
  return whole.id;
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
  free(self->recent);
  free(self->scanned.at);
  *self = (tokenizer){.store = self->store};
}
