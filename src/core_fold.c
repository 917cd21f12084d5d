// Raw stacks form a tree whose parents come first, so one pass folds them all:
// each stack takes its parent's state and applies one more frame. A path never
// holds a block of frames twice in a row, because the frame that would complete
// the second copy leads back to the end of the first.
#include "core_fold.h"

#include "core_rules.h"

// Longer cycles are left as they are, which keeps each step's cost bounded.
enum { LONGEST_CYCLE = 64 };

// A parent may be anywhere in memory, so it is fetched this many stacks early.
enum { LOOK_AHEAD = 32 };

typedef struct {
  int32_t site;  // the innermost frame with source since the last kept one
  int32_t cycle; // the innermost cycle in progress, or 0
  fold_context context;
} fold_state;

// How often a stack has gone round the cycle that starts at node `head`.
typedef struct {
  int32_t head;
  int32_t turns;
  int32_t outer;
} cycle;

// A Bloom filter of the functions on a node's path.
typedef struct {
  uint64_t words[2];
} function_set;

// A node that completes a cycle is only a step: no stack stays in it.
enum { COMPLETES_CYCLE = -1 }; // in place of its depth of recursion

typedef union {
  function_set seen;
  struct {
    int32_t head;
    int32_t end; // the node that it stands for
  } cycle;
} node_facts;

typedef struct {
  const profile *source;
  view_options view;
  folded_tree *tree;
  int32_t workers_function;
  const fold_rule **rules; // by function
  node_facts *facts;       // by node
  int32_t *stack_state;    // most stacks share their parent's
  VECTOR(fold_state) states;
  VECTOR(cycle) cycles;
  bool failed;
} folder;

// Finds the shortest block that the path to `node` ends with twice.
static void find_cycle(folder *self, int32_t last) {
  const folded_tree *tree = self->tree;
  int32_t path[2 * LONGEST_CYCLE];
  int32_t functions[2 * LONGEST_CYCLE];
  size_t size = 0;
  for (int32_t node = last; node >= 0 && size < COUNT_OF(path);
       node = node_parent(tree, node)) {
    path[size] = node;
    functions[size++] = node_function(tree, node);
  }
  for (size_t length = 1; 2 * length <= size; length++) {
    size_t same = 0;
    while (same < length && functions[same] == functions[same + length]) {
      same++;
    }
    if (same == length) {
      tree->recursion[last] = COMPLETES_CYCLE;
      self->facts[last].cycle.head = path[2 * length - 1];
      self->facts[last].cycle.end = path[length];
      return;
    }
  }
}

// Makes `after` the set `before` with this function in it. Returns whether it
// may have been there already.
static inline bool add_function(const function_set *before, int32_t function,
                                function_set *after) {
  const uint64_t bit = UINT64_C(1) << (function & 63);
  const uint64_t high = function & 64 ? bit : 0;
  const uint64_t low = bit ^ high;
  const bool seen = ((before->words[0] & low) | (before->words[1] & high)) != 0;
  *after = (function_set){{before->words[0] | low, before->words[1] | high}};
  return seen;
}

static inline int32_t child_node(folder *self, int32_t parent,
                                 int32_t function) {
  const int32_t known = pair_count(&self->tree->nodes);
  const int32_t node = child_intern(&self->tree->nodes, parent, function);
  self->failed |= node == 0;
  if (node > known && self->view.collapse_recursion &&
      add_function(&self->facts[parent].seen, function,
                   &self->facts[node].seen)) {
    find_cycle(self, node);
  }
  return node;
}

static void count_turn(folder *self, fold_state *state, int32_t head) {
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
  if (turn.turns > self->tree->recursion[head]) {
    self->tree->recursion[head] = turn.turns;
  }
}

// The function that a frame adds to the path at `node`, or 0 if it is folded.
static int32_t shown_function(const folder *self, fold_state *state,
                              int32_t node, int32_t function) {
  if (function == 0 || state->context == IN_COMPILER) {
    return 0;
  }
  if (self->source->function_is_native[function - 1]) {
    return self->view.show_native ? function : 0;
  }
  const fold_context context = state->context;
  if (context == ANYWHERE && self->rules[function - 1] == NULL) {
    return function;
  }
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

static int32_t enter(folder *self, fold_state *state, int32_t stack,
                     int32_t node, int32_t function) {
  folded_tree *tree = self->tree;
  const int32_t site = state->site;
  state->site = 0;
  node = child_node(self, node, function);
  if (self->view.collapse_recursion &&
      tree->recursion[node] == COMPLETES_CYCLE) {
    count_turn(self, state, self->facts[node].cycle.head);
    return self->facts[node].cycle.end;
  }
  // Without sites, the array's pages then stay untouched.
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
  const fold_state outer = self->states.at[self->stack_state[parent]];
  fold_state state = outer;
  int32_t node = tree->stack_node[parent];
  const int32_t shown = shown_function(self, &state, node, function);
  if (parent == 0 && function != 0 && function == self->workers_function) {
    node = tree->workers = child_node(self, 0, function);
  } else if (parent == 0 && self->view.rooted) {
    tree->root_function = shown != 0 ? shown : function;
    (void)add_function(&self->facts[0].seen, tree->root_function,
                       &self->facts[0].seen);
  } else if (shown != 0) {
    node = enter(self, &state, stack, node, shown);
  }
  if (self->view.with_sites && self->source->frame_line[frame - 1] > 0) {
    state.site = frame;
  }
  self->stack_state[stack] = self->stack_state[parent];
  if (state.site != outer.site || state.cycle != outer.cycle ||
      state.context != outer.context) {
    self->stack_state[stack] = (int32_t)self->states.size;
    self->failed |= !VECTOR_PUSH(self->states, state);
  }
  tree->stack_node[stack] = node;
}

// Leaves 0 for the stacks that samples are in or under.
static void mark_sampled(const profile *source, int32_t *stack_node) {
  stack_node[0] = 0;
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
  folder self = {.source = source, .view = view, .tree = tree};
  self.workers_function = profile_find_function(source, WORKERS_NAME);
  self.rules = calloc((size_t)source->function_count + 1, sizeof(void *));
  // A stack adds at most one node.
  self.facts = malloc(stacks * sizeof *self.facts);
  self.stack_state = malloc(stacks * sizeof *self.stack_state);
  tree->recursion = calloc(stacks, sizeof *tree->recursion);
  tree->stack_node = malloc(stacks * sizeof *tree->stack_node);
  tree->stack_site = calloc(stacks, sizeof *tree->stack_site);
  self.failed = self.rules == NULL || self.facts == NULL ||
                self.stack_state == NULL || tree->recursion == NULL ||
                tree->stack_node == NULL || tree->stack_site == NULL ||
                !VECTOR_RESERVE(tree->nodes.items, stacks) ||
                !VECTOR_PUSH(self.states, (fold_state){0});
  if (!self.failed) {
    self.facts[0] = (node_facts){0};
    self.stack_state[0] = 0;
    find_rules(source->function_name, source->function_count, self.rules);
    mark_sampled(source, tree->stack_node);
  }
  for (int32_t stack = 1; stack <= source->stack_count && !self.failed;
       stack++) {
    if (stack + LOOK_AHEAD < source->stack_count) {
      const int32_t parent = source->stack_parent[stack + LOOK_AHEAD];
      __builtin_prefetch(&self.stack_state[parent]);
      __builtin_prefetch(&tree->stack_node[parent]);
    }
    if (tree->stack_node[stack] != NOT_SAMPLED) {
      fold_stack(&self, stack);
    }
  }
  free(self.rules);
  free(self.facts);
  free(self.stack_state);
  free(self.states.at);
  free(self.cycles.at);
  return self.failed ? STATUS_NO_MEMORY : STATUS_OK;
}

void folded_tree_free(folded_tree *tree) {
  pair_table_free(&tree->nodes);
  free(tree->recursion);
  free(tree->stack_node);
  free(tree->stack_site);
  *tree = (folded_tree){0};
}
