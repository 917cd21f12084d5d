// Raw stacks form a tree whose parents come first, so one pass folds them all:
// each stack takes its parent's state and applies one more frame. A path never
// holds a block of frames twice in a row, because the frame that would complete
// the second copy leads back to the end of the first.
#include "core_fold.h"

#include "core_rules.h"

// Longer cycles are left as they are, which keeps each step's cost bounded.
enum { LONGEST_CYCLE = 64 };

typedef struct {
  int32_t site;  // the innermost frame with source since the last kept one
  int32_t cycle; // the innermost cycle in progress, or 0
  fold_context context;
} stack_state;

// How often a stack has gone round the cycle that starts at node `head`.
typedef struct {
  int32_t head;
  int32_t turns;
  int32_t outer;
} cycle;

// What a step needs to know about a node.
typedef struct {
  uint64_t seen[2];   // a Bloom filter of the functions on its path
  int32_t cycle_head; // if not -1, the node completes a cycle with this head,
  int32_t cycle_end;  // and stands for this one
} node_facts;

typedef struct {
  const profile *source;
  view_options view;
  folded_tree *tree;
  int32_t workers_function;
  const fold_rule **rules; // by function
  stack_state *states;
  VECTOR(cycle) cycles;
  VECTOR(node_facts) facts;
  bool failed;
} folder;

// Finds the shortest block that the path to `node` ends with twice.
static void find_cycle(const folded_tree *tree, int32_t node,
                       node_facts *facts) {
  int32_t path[2 * LONGEST_CYCLE];
  int32_t functions[2 * LONGEST_CYCLE];
  size_t size = 0;
  for (; node >= 0 && size < COUNT_OF(path); node = node_parent(tree, node)) {
    path[size] = node;
    functions[size++] = node_function(tree, node);
  }
  for (size_t length = 1; 2 * length <= size; length++) {
    size_t same = 0;
    while (same < length && functions[same] == functions[same + length]) {
      same++;
    }
    if (same == length) {
      facts->cycle_head = path[2 * length - 1];
      facts->cycle_end = path[length];
      return;
    }
  }
}

// Returns whether the function may have been on the path already.
static bool note_function(node_facts *facts, int32_t function) {
  uint64_t *word = &facts->seen[(function >> 6) & 1];
  const uint64_t bit = UINT64_C(1) << (function & 63);
  const bool seen = (*word & bit) != 0;
  *word |= bit;
  return seen;
}

static int32_t child_node(folder *self, int32_t parent, int32_t function) {
  folded_tree *tree = self->tree;
  const int32_t node = child_intern(&tree->nodes, parent, function);
  if (node != 0 && (size_t)node < tree->recursion.size) {
    return node;
  }
  self->failed |= node == 0 || !VECTOR_PUSH(tree->recursion, 0);
  if (self->view.collapse_recursion && !self->failed) {
    self->failed = !VECTOR_PUSH(self->facts, self->facts.at[parent]);
  }
  if (self->view.collapse_recursion && !self->failed) {
    node_facts *facts = &self->facts.at[node];
    facts->cycle_head = -1;
    if (note_function(facts, function)) {
      find_cycle(tree, node, facts);
    }
  }
  return self->failed ? 0 : node;
}

static void count_turn(folder *self, stack_state *state, int32_t head) {
  // Ids grow along a path, so a greater head is an inner cycle, now over.
  int32_t open = state->cycle;
  while (open != 0 && self->cycles.at[open - 1].head > head) {
    open = self->cycles.at[open - 1].outer;
  }
  cycle turn = {head, 2, open};
  if (open != 0 && self->cycles.at[open - 1].head == head) {
    turn = self->cycles.at[open - 1];
    turn.turns++;
  }
  self->failed |= !VECTOR_PUSH(self->cycles, turn);
  state->cycle = (int32_t)self->cycles.size;
  if (turn.turns > self->tree->recursion.at[head]) {
    self->tree->recursion.at[head] = turn.turns;
  }
}

// The function that a frame adds to the path at `node`, or 0 if it is folded.
static int32_t shown_function(const folder *self, stack_state *state,
                              int32_t node, int32_t function) {
  if (function == 0 || state->context == IN_COMPILER) {
    return 0;
  }
  if (self->source->function_is_native[function - 1]) {
    return self->view.show_native ? function : 0;
  }
  const fold_context context = state->context;
  const fold_rule rule = applicable_rule(self->rules[function - 1], context);
  if (rule.action == FOLD_AS_RECURSION) {
    return self->view.collapse_recursion ? 0 : function;
  }
  if (!self->view.simplify) {
    return function;
  }
  if (context == IN_DISPATCH && function == node_function(self->tree, node)) {
    // A builtin's S4 method makes a third frame of that name.
    state->context = rule.then;
    return 0;
  }
  state->context = rule.then;
  if (rule.action == BECOME_COMPILE) {
    return compile_function(self->source);
  }
  return rule.action == KEEP ? function : 0;
}

static int32_t enter(folder *self, stack_state *state, int32_t stack,
                     int32_t node, int32_t function) {
  folded_tree *tree = self->tree;
  const int32_t site = state->site;
  state->site = 0;
  node = child_node(self, node, function);
  if (self->view.collapse_recursion && self->facts.at[node].cycle_head >= 0) {
    count_turn(self, state, self->facts.at[node].cycle_head);
    return self->facts.at[node].cycle_end;
  }
  // Without source, the array's pages then stay untouched.
  if (site != 0) {
    tree->stack_site[stack] = site;
    tree->has_sites = true;
  }
  return node;
}

static void fold_stack(folder *self, int32_t stack) {
  folded_tree *tree = self->tree;
  const int32_t parent = self->source->stack_parent[stack - 1];
  const int32_t frame = self->source->stack_frame[stack - 1];
  const int32_t function = leaf_function(self->source, stack);
  stack_state state = self->states[parent];
  int32_t node = tree->stack_node[parent];
  const int32_t shown = shown_function(self, &state, node, function);
  if (parent == 0 && function != 0 && function == self->workers_function) {
    node = tree->workers = child_node(self, 0, function);
  } else if (parent == 0 && self->view.rooted) {
    tree->root_function = shown != 0 ? shown : function;
    if (self->view.collapse_recursion) {
      (void)note_function(&self->facts.at[0], tree->root_function);
    }
  } else if (shown != 0) {
    node = enter(self, &state, stack, node, shown);
  }
  if (self->source->frame_line[frame - 1] > 0) {
    state.site = frame;
  }
  self->states[stack] = state;
  tree->stack_node[stack] = node;
}

// Leaves 0 for the stacks that samples are in or under.
static void mark_sampled(const profile *source, int32_t *stack_node) {
  for (int32_t stack = 1; stack <= source->stack_count; stack++) {
    stack_node[stack] = NOT_SAMPLED;
  }
  for (int32_t i = 0; i < source->sample_count; i++) {
    stack_node[source->sample_stack[i]] = 0;
  }
  for (int32_t stack = source->stack_count; stack > 0; stack--) {
    if (stack_node[stack] == 0) {
      stack_node[source->stack_parent[stack - 1]] = 0;
    }
  }
}

status fold_stacks(const profile *source, view_options view,
                   folded_tree *tree) {
  const size_t stacks = (size_t)source->stack_count + 1;
  const node_facts root = {.cycle_head = -1};
  folder self = {.source = source, .view = view, .tree = tree};
  self.workers_function = profile_find_function(source, WORKERS_NAME);
  self.rules = calloc((size_t)source->function_count + 1, sizeof(void *));
  self.states = calloc(stacks, sizeof *self.states);
  tree->stack_node = calloc(stacks, sizeof *tree->stack_node);
  tree->stack_site = calloc(stacks, sizeof *tree->stack_site);
  self.failed = self.rules == NULL || self.states == NULL ||
                tree->stack_node == NULL || tree->stack_site == NULL ||
                !VECTOR_PUSH(self.facts, root) ||
                !VECTOR_PUSH(tree->recursion, 0);
  if (!self.failed) {
    for (int32_t i = 0; i < source->function_count; i++) {
      self.rules[i] = first_rule(source->function_name[i]);
    }
    mark_sampled(source, tree->stack_node);
  }
  for (int32_t stack = 1; stack <= source->stack_count && !self.failed;
       stack++) {
    if (tree->stack_node[stack] != NOT_SAMPLED) {
      fold_stack(&self, stack);
    }
  }
  free(self.rules);
  free(self.states);
  free(self.cycles.at);
  free(self.facts.at);
  return self.failed ? STATUS_NO_MEMORY : STATUS_OK;
}

void folded_tree_free(folded_tree *tree) {
  pair_table_free(&tree->nodes);
  free(tree->recursion.at);
  free(tree->stack_node);
  free(tree->stack_site);
  *tree = (folded_tree){0};
}
