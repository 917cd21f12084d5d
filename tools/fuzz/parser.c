// Parses the input as a log, whole and in pieces, which must agree. Then folds
// and totals it in a view that the input picks, and checks that it adds up.
//
// Sources: core_base.c core_intern.c core_store.c core_syntax.c
// Sources: core_tokenizer.c core_log.c core_profile.c core_rules.c
// Sources: core_fold.c core_measures.c core_paths.c core_tree.c core_totals.c
#undef NDEBUG
#include <assert.h>

#include "core_hash.h"
#include "core_log.h"
#include "core_totals.h"
#include "core_tree.h"

// Memory that lasts until the end of one input.
static VECTOR(void *) allocations;

static void *zeros(size_t count, size_t size) {
  void *memory = calloc(count + 1, size);
  assert(memory != NULL && VECTOR_PUSH(allocations, memory));
  return memory;
}

// Each piece is a copy, so that reading past its end is caught.
static status parse(log_parser *parser, span text, size_t piece_size) {
  log_parser_init(parser);
  log_begin(parser);
  while (text.size > 0) {
    const size_t size = text.size < piece_size ? text.size : piece_size;
    char *piece = malloc(size);
    assert(piece != NULL);
    memcpy(piece, text.data, size);
    (void)log_feed(parser, (span){piece, size});
    free(piece);
    text = span_after(text, size);
  }
  return log_end(parser);
}

static void check_same(const log_parser *a, const log_parser *b) {
  assert(a->stacks.size == b->stacks.size && a->levels.size == b->levels.size);
  assert(a->progress.damaged == b->progress.damaged);
  for (size_t i = 0; i < a->stacks.size; i++) {
    assert(a->stacks.at[i] == b->stacks.at[i]);
  }
}

static void check_sections(const log_parser *parser) {
  size_t samples = parser->stacks.size;
  size_t levels = parser->levels.size;
  for (size_t i = parser->sections.size; i-- > 0;) {
    const log_section section = parser->sections.at[i];
    assert(section.first_sample <= samples);
    levels -= section.header.memory ? samples - section.first_sample : 0;
    samples = section.first_sample;
    assert(section.first_level == levels);
  }
}

static void add_functions(const store *tables, profile *result) {
  const size_t count = tables->names.items.size;
  const char **names = zeros(count, sizeof *names);
  bool *is_native = zeros(count, sizeof *is_native);
  for (size_t i = 0; i < count; i++) {
    const span name = string_at(&tables->names, (int32_t)i + 1);
    // R's strings cannot hold this byte.
    assert(!span_has(name, '\0'));
    names[i] = memcpy(zeros(name.size, 1), name.data, name.size);
    is_native[i] = names[i][0] == '_';
  }
  result->function_count = (int32_t)count;
  result->function_name = names;
  result->function_is_native = is_native;
}

// One half of each pair in a table, with `none` for 0.
static int32_t *column(const pair_table *table, bool first, int32_t none) {
  int32_t *ids = zeros(table->items.size, sizeof *ids);
  for (size_t i = 0; i < table->items.size; i++) {
    ids[i] = first ? table->items.at[i].first : table->items.at[i].second;
    ids[i] = ids[i] == 0 ? none : ids[i];
  }
  return ids;
}

// Every sample lasts one second, so all sums are exact.
static profile as_profile(const log_parser *parser) {
  const store *tables = &parser->store;
  double *duration = zeros(parser->stacks.size, sizeof *duration);
  for (size_t i = 0; i < parser->stacks.size; i++) {
    duration[i] = 1;
  }
  profile result = {.frame_count = pair_count(&tables->frames),
                    .frame_function = column(&tables->frames, true, INT32_MIN),
                    .frame_file = column(&tables->frames, false, INT32_MIN),
                    .frame_line = column(&tables->frames, false, INT32_MIN),
                    .stack_count = pair_count(&tables->stacks),
                    .stack_parent = column(&tables->stacks, true, 0),
                    .stack_frame = column(&tables->stacks, false, 0),
                    .sample_count = (int32_t)parser->stacks.size,
                    .sample_stack = parser->stacks.at,
                    .duration = duration};
  add_functions(tables, &result);
  assert(profile_is_valid(&result, pair_count(&tables->locations)));
  return result;
}

static void check_totals(const profile *source, view_options view) {
  call_tree tree = {0};
  assert(build_call_tree(source, view, &tree) == STATUS_OK);
  double *total = zeros((size_t)tree.rows, sizeof *total);
  measure_table by_row = {.column[MEASURE_TOTAL] = total};
  add_samples(source, true, 1, tree.stack_row, &by_row);
  add_callees(tree.parent, tree.rows, &by_row);
  double whole = 0;
  for (int32_t row = 0; row < tree.rows; row++) {
    assert(tree.parent[row] < row && (row == 0 || total[row] > 0));
    whole += tree.parent[row] < 0 ? total[row] : 0;
  }
  assert(whole == source->sample_count);

  const int32_t keys = compile_function(source);
  double *by_key = zeros((size_t)keys, sizeof *by_key);
  double *self = zeros((size_t)keys, sizeof *self);
  measure_table totals = {.column[MEASURE_TOTAL] = by_key,
                          .column[MEASURE_SELF] = self};
  const keyed_tree keyed = {tree.rows, tree.parent, tree.function, keys,
                            tree.stack_row};
  assert(total_by_key(source, true, 1, keyed, &totals) == STATUS_OK);
  for (int32_t key = 0; key < keys; key++) {
    assert(self[key] <= by_key[key] && by_key[key] <= whole);
  }
  call_tree_free(&tree);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const span text = {(const char *)data, size};
  const uint64_t choice = hash_text(text, 0);
  log_parser whole;
  log_parser pieces;
  const status result = parse(&whole, text, size);
  assert(parse(&pieces, text, 1 + (choice >> 8) % 97) == result);
  if (result == STATUS_OK) {
    check_same(&whole, &pieces);
    check_sections(&whole);
    const profile source = as_profile(&whole);
    check_totals(&source, (view_options){.real_time = true,
                                         .simplify = choice & 1,
                                         .collapse_recursion = choice & 2,
                                         .show_native = choice & 4,
                                         .inverted = choice & 8,
                                         .rooted = choice & 16,
                                         .with_sites = choice & 32});
  }
  log_parser_free(&whole);
  log_parser_free(&pieces);
  while (allocations.size > 0) {
    free(allocations.at[--allocations.size]);
  }
  return 0;
}
