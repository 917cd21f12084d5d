#include "core_calls.h"

typedef struct {
  double self;
  int32_t child; // the first that the walk has yet to enter
  int32_t sibling;
  int32_t site;
  int32_t flags;
} stack_facts;

static int32_t frame_of(const profile *source, int32_t stack) {
  return stack > 0 ? source->stack_frame[stack - 1] : 0;
}

static int32_t line_of(const profile *source, const int32_t *line,
                       int32_t stack) {
  const int32_t frame = frame_of(source, stack);
  return frame > 0 && line[frame - 1] > 0 ? line[frame - 1] : 0;
}

static int32_t role_of(const profile *source, const int32_t *role,
                       int32_t stack) {
  const int32_t function = leaf_function(source, stack);
  return function > 0 ? role[function - 1] : ROLE_NONE;
}

static void note_neighbours(const profile *source, const int32_t *line,
                            const int32_t *role, stack_facts *facts) {
  for (int32_t stack = 1; stack <= source->stack_count; stack++) {
    const int32_t parent = source->stack_parent[stack - 1];
    const int32_t own_role = role_of(source, role, stack);
    facts[stack].site = line_of(source, line, parent) > 0
                            ? frame_of(source, parent)
                            : facts[parent].site;
    facts[stack].sibling = facts[parent].child;
    facts[parent].child = stack;
    facts[parent].flags |= (own_role != ROLE_NONE ? CALL_WORKS : 0) |
                           (own_role == ROLE_LOCAL ? CALL_WRAPS : 0);
    if (role_of(source, role, parent) == ROLE_DISPATCH &&
        leaf_function(source, source->stack_parent[parent - 1]) ==
            leaf_function(source, stack)) {
      facts[stack].flags |= CALL_METHOD;
    }
  }
  for (int32_t i = 0; i < source->sample_count; i++) {
    facts[source->sample_stack[i]].self += source->duration[i];
  }
}

// Walks depth first, counting in `open` the frames at each line on the path.
static void note_repeats(const profile *source, const int32_t *line,
                         stack_facts *facts, int32_t *open) {
  int32_t stack = 0;
  while (stack != 0 || facts[0].child != 0) {
    const int32_t next = facts[stack].child;
    if (next == 0) {
      open[line_of(source, line, stack)]--;
      stack = source->stack_parent[stack - 1];
      continue;
    }
    facts[stack].child = facts[next].sibling;
    stack = next;
    const int32_t at = line_of(source, line, stack);
    if (open[at]++ > 0 && at > 0) {
      facts[stack].flags |= CALL_REPEATED;
    }
  }
}

// Returns 0 if memory ran out.
static int32_t add_call(const profile *source, const stack_facts *facts,
                        int32_t stack, call_table *table) {
  const int32_t parent = source->stack_parent[stack - 1];
  const int32_t frames = pair_intern(&table->frames, frame_of(source, stack),
                                     frame_of(source, parent));
  const int32_t setting =
      pair_intern(&table->settings, facts[stack].site, facts[stack].flags);
  const int32_t call = pair_intern(&table->calls, frames, setting);
  if (frames == 0 || setting == 0 || call == 0 ||
      ((size_t)call > table->excess.size && !VECTOR_PUSH(table->excess, 0))) {
    return 0;
  }
  table->excess.at[call - 1] += facts[stack].self - facts[parent].self;
  return call;
}

status group_calls(const profile *source, call_inputs inputs,
                   int32_t *stack_call, call_table *table) {
  for (int32_t i = 0; i < source->frame_count; i++) {
    if (inputs.line[i] > source->frame_count) {
      return STATUS_MALFORMED;
    }
  }
  stack_facts *facts = calloc((size_t)source->stack_count + 1, sizeof *facts);
  int32_t *open = calloc((size_t)source->frame_count + 1, sizeof *open);
  bool ok = facts != NULL && open != NULL;
  if (ok) {
    note_neighbours(source, inputs.line, inputs.role, facts);
    note_repeats(source, inputs.line, facts, open);
  }
  for (int32_t stack = 1; ok && stack <= source->stack_count; stack++) {
    const int32_t function = leaf_function(source, stack);
    const bool is_wanted = function > 0 && inputs.is_wanted[function - 1] > 0;
    stack_call[stack - 1] =
        is_wanted ? add_call(source, facts, stack, table) : 0;
    ok = !is_wanted || stack_call[stack - 1] != 0;
  }
  free(facts);
  free(open);
  return ok ? STATUS_OK : STATUS_NO_MEMORY;
}

void call_table_free(call_table *table) {
  pair_table_free(&table->frames);
  pair_table_free(&table->settings);
  pair_table_free(&table->calls);
  free(table->excess.at);
  *table = (call_table){0};
}
