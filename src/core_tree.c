#include "core_tree.h"

#include <string.h>

#include "core_measures.h"

// Turns the tree bottom up: each sampled path is entered innermost frame first.
// A stack then has a node only if a sample ends in it.
static status invert(const profile *source, folded_tree *tree) {
  folded_tree flipped = {0};
  int32_t *flipped_node = calloc((size_t)node_count(tree), sizeof(int32_t));
  bool ok = flipped_node != NULL;
  for (int32_t i = 0; ok && i < source->sample_count; i++) {
    const int32_t leaf = tree->stack_node[source->sample_stack[i]];
    if (flipped_node[leaf] != 0) {
      continue;
    }
    int32_t top = leaf;
    while (tree->workers != 0 && node_parent(tree, top) >= 0) {
      top = node_parent(tree, top);
    }
    int32_t path = 0;
    if (top == tree->workers && top != 0) {
      path = child_intern(&flipped.nodes, 0, node_function(tree, top));
      flipped.workers = path;
      ok = path != 0;
    }
    for (int32_t node = leaf; ok && node >= 0; node = node_parent(tree, node)) {
      const int32_t function = node_function(tree, node);
      if (function != 0 && (node == 0 || node != tree->workers)) {
        path = child_intern(&flipped.nodes, path, function);
        ok = path != 0;
      }
    }
    flipped_node[leaf] = path;
  }
  flipped.recursion = calloc((size_t)node_count(&flipped), sizeof(int32_t));
  ok = ok && flipped.recursion != NULL;
  for (int32_t stack = 0; ok && stack <= source->stack_count; stack++) {
    if (tree->stack_node[stack] != NOT_SAMPLED) {
      tree->stack_node[stack] = flipped_node[tree->stack_node[stack]];
    }
  }
  flipped.stack_node = tree->stack_node;
  tree->stack_node = NULL;
  folded_tree_free(tree);
  *tree = flipped;
  free(flipped_node);
  return ok ? STATUS_OK : STATUS_NO_MEMORY;
}

// A node that has siblings, and so needs ranking.
typedef struct {
  uint64_t time; // from time_key()
  int32_t node;
  int32_t size;
} ranked_node;

enum { KEY_BITS = 48 };

// A positive double's bits sort as it does. The last few are rounded off, so
// that the order in which equal times were added up does not rank them.
static uint64_t time_key(double time) {
  uint64_t bits = 0;
  memcpy(&bits, &time, sizeof bits);
  return ((bits >> (63 - KEY_BITS)) + 1) >> 1;
}

// A stable radix sort by time, shortest first. Returns whichever of the two
// arrays ends up with the result.
static ranked_node *sort_by_time(ranked_node *nodes, ranked_node *spare,
                                 size_t count) {
  for (int shift = 0; shift < KEY_BITS; shift += 8) {
    size_t next[UINT8_MAX + 1] = {0};
    for (size_t i = 0; i < count; i++) {
      next[(uint8_t)(nodes[i].time >> shift)]++;
    }
    for (size_t digit = 0, start = 0; digit <= UINT8_MAX; digit++) {
      start += next[digit];
      next[digit] = start - next[digit];
    }
    for (size_t i = 0; i < count; i++) {
      spare[next[(uint8_t)(nodes[i].time >> shift)]++] = nodes[i];
    }
    ranked_node *const sorted = spare;
    spare = nodes;
    nodes = sorted;
  }
  return nodes;
}

// By node. The steps below fill these in turn.
typedef struct {
  const folded_tree *folded;
  double *time;
  int32_t *size; // rows in the node's subtree; 0 if no sample is under it
  int32_t *row;  // at first, how far it is from its parent's
} layout;

static void measure_nodes(const profile *source, view_options view,
                          layout *self) {
  const folded_tree *folded = self->folded;
  measure_table times = {.column[MEASURE_TOTAL] = self->time};
  add_samples(source, view.real_time, 1, folded->stack_node, &times);
  self->size[0] = 1;
  for (int32_t i = 0; i < source->sample_count; i++) {
    self->size[folded->stack_node[source->sample_stack[i]]] = 1;
  }
  for (int32_t node = node_count(folded) - 1; node > 0; node--) {
    const int32_t parent = node_parent(folded, node);
    if (self->size[node] > 0 && parent >= 0) {
      self->time[parent] += self->time[node];
      self->size[parent] += self->size[node] + (self->size[parent] == 0);
    }
  }
}

// Children fill their parent's rows from the end, the coldest first, which uses
// up its `size` down to 1. Equal times keep the order of first appearance.
static bool rank_siblings(layout *self) {
  VECTOR(ranked_node) ranked = {0};
  bool ok = true;
  for (int32_t node = node_count(self->folded) - 1; ok && node > 0; node--) {
    const int32_t parent = node_parent(self->folded, node);
    ranked_node item = {0, node, self->size[node]};
    self->row[node] = 1;
    if (parent >= 0 && item.size > 0 && item.size + 1 < self->size[parent]) {
      item.time = time_key(self->time[node]);
      ok = VECTOR_PUSH(ranked, item);
    }
  }
  ok = ok && VECTOR_RESERVE(ranked, 2 * ranked.size);
  if (ok && ranked.size > 0) {
    const ranked_node *sorted =
        sort_by_time(ranked.at, ranked.at + ranked.size, ranked.size);
    for (size_t i = 0; i < ranked.size; i++) {
      int32_t *left = &self->size[node_parent(self->folded, sorted[i].node)];
      self->row[sorted[i].node] = *left -= sorted[i].size;
    }
  }
  free(ranked.at);
  return ok;
}

static bool fill_rows(layout *self, int32_t main_rows, call_tree *tree) {
  const folded_tree *folded = self->folded;
  tree->parent = malloc((size_t)tree->rows * sizeof *tree->parent);
  tree->function = malloc((size_t)tree->rows * sizeof *tree->function);
  tree->recursion = calloc((size_t)tree->rows, sizeof *tree->recursion);
  if (tree->parent == NULL || tree->function == NULL ||
      tree->recursion == NULL) {
    return false;
  }
  for (int32_t node = 0; node < node_count(folded); node++) {
    const int32_t parent = node_parent(folded, node);
    if (self->size[node] == 0) {
      self->row[node] = NOT_SAMPLED;
      continue;
    }
    const int32_t above = parent < 0 ? -1 : self->row[parent];
    const int32_t root_row = node == 0 ? 0 : main_rows;
    const int32_t row = parent < 0 ? root_row : above + self->row[node];
    self->row[node] = row;
    tree->parent[row] = above;
    tree->function[row] = node_function(folded, node);
    if (folded->recursion[node] > 0) {
      tree->recursion[row] = folded->recursion[node];
    }
  }
  return true;
}

static bool order_rows(const profile *source, view_options view,
                       folded_tree *folded, call_tree *tree) {
  const size_t nodes = (size_t)node_count(folded);
  layout self = {folded, calloc(nodes, sizeof(double)),
                 calloc(nodes, sizeof(int32_t)),
                 malloc(nodes * sizeof(int32_t))};
  bool ok = self.time != NULL && self.size != NULL && self.row != NULL;
  int32_t main_rows = 0;
  if (ok) {
    measure_nodes(source, view, &self);
    main_rows = self.size[0];
    tree->rows =
        main_rows + (folded->workers != 0 ? self.size[folded->workers] : 0);
    ok = rank_siblings(&self);
  }
  free(self.time);
  ok = ok && fill_rows(&self, main_rows, tree);
  tree->stack_row = folded->stack_node;
  folded->stack_node = NULL;
  for (int32_t stack = 0; ok && stack <= source->stack_count; stack++) {
    if (tree->stack_row[stack] != NOT_SAMPLED) {
      tree->stack_row[stack] = self.row[tree->stack_row[stack]];
    }
  }
  free(self.size);
  free(self.row);
  return ok;
}

// Picks, for each row, the call site with the most time under it.
static bool choose_sites(const profile *source, const int32_t *stack_site,
                         call_tree *tree) {
  double *time = calloc((size_t)source->stack_count + 1, sizeof *time);
  int32_t *best = calloc((size_t)tree->rows, sizeof *best);
  tree->site = calloc((size_t)tree->rows, sizeof *tree->site);
  pair_table sites = {0};
  double_vector site_time = {0};
  bool ok = time != NULL && best != NULL && tree->site != NULL &&
            VECTOR_RESERVE(site_time, (size_t)tree->rows) &&
            site_time.at != NULL;
  for (int32_t i = 0; ok && i < source->sample_count; i++) {
    time[source->sample_stack[i]] += source->duration[i];
  }
  for (int32_t stack = source->stack_count; ok && stack > 0; stack--) {
    time[source->stack_parent[stack - 1]] += time[stack];
    const int32_t row = tree->stack_row[stack];
    if (stack_site[stack] == 0 || row == NOT_SAMPLED) {
      continue;
    }
    const int32_t id = pair_intern(&sites, row, stack_site[stack]);
    ok = id != 0 && ((size_t)id <= site_time.size || VECTOR_PUSH(site_time, 0));
    if (ok) {
      site_time.at[id - 1] += time[stack];
      if (best[row] == 0 ||
          site_time.at[id - 1] >= site_time.at[best[row] - 1]) {
        best[row] = id;
        tree->site[row] = stack_site[stack];
      }
    }
  }
  free(time);
  free(best);
  free(site_time.at);
  pair_table_free(&sites);
  return ok;
}

status build_call_tree(const profile *source, view_options view,
                       call_tree *tree) {
  folded_tree folded = {0};
  const bool ok =
      fold_stacks(source, view, &folded) == STATUS_OK &&
      (!view.inverted || invert(source, &folded) == STATUS_OK) &&
      order_rows(source, view, &folded, tree) &&
      (!folded.has_sites || choose_sites(source, folded.stack_site, tree));
  folded_tree_free(&folded);
  return ok ? STATUS_OK : STATUS_NO_MEMORY;
}

void call_tree_free(call_tree *tree) {
  free(tree->parent);
  free(tree->function);
  free(tree->recursion);
  free(tree->site);
  free(tree->stack_row);
  *tree = (call_tree){0};
}
