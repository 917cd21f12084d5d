// Turns the text of one sample's frames into a stack of the store.
#ifndef PROFTREE_CORE_TOKENIZER_H
#define PROFTREE_CORE_TOKENIZER_H

#include "core_store.h"

// What tokenize() returns in place of a stack.
enum { STACK_DAMAGED = -1, STACK_NAME_OPEN = -2 };

typedef struct {
  uint64_t hash;
  uint32_t size;
  int32_t id; // its stack or frame; while it is scanned, its first frame
} known_text;

typedef struct {
  store *store;
  pair_table file_numbers; // (epoch, number in the log)
  id_vector file_ids;      // for each of those, the store's file
  int32_t epoch;           // changes whenever file numbers change meaning
  uint64_t seed;           // changes whenever a known text changes meaning
  known_text *known;       // every sample's text; a size of 0 is a free slot
  size_t known_count;
  size_t known_slots;
  known_text *recent;         // a cache of callers and of single frames
  VECTOR(known_text) scanned; // innermost first
} tokenizer;

// `text` is a sample without its memory prefix and line end.
int32_t tokenize(tokenizer *self, span text);

// The same for R before 3.0 on Windows, which wrote no quotes.
int32_t tokenize_unquoted(tokenizer *self, span text);

// Whether a quote just before `rest` closes a name.
bool closes_name(span rest);

void tokenizer_define_file(tokenizer *self, int32_t number, span path);
void tokenizer_forget_files(tokenizer *self);
void tokenizer_free(tokenizer *self);

#endif
