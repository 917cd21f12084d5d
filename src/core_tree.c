#include "core_tree.h"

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
  flipped.recursion.at = calloc((size_t)node_count(&flipped), sizeof(int32_t));
  ok = ok && flipped.recursion.at != NULL;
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

typedef struct {
  double time;
  int32_t node;
} ranked_node;

// Equal times keep the order in which the paths first appeared.
static int hotter_first(const void *left, const void *right) {
  const ranked_node *a = left;
  const ranked_node *b = right;
  if (a->time != b->time) {
    return a->time > b->time ? -1 : 1;
  }
  return a->node < b->node ? -1 : 1;
}

typedef struct {
  int32_t nodes;
  int32_t *parent;
  double *time;
  int32_t *size;  // rows in the node's subtree; 0 if no sample is under it
  int32_t *first; // where its children start in `children`
  int32_t *row;   // its place in the table
  ranked_node *children;
} layout;

static void measure_nodes(const profile *source, view_options view,
                          const folded_tree *folded, layout *self) {
  for (int32_t node = 0; node < self->nodes; node++) {
    self->parent[node] = node_parent(folded, node);
  }
  measure_table times = {.column[MEASURE_TOTAL] = self->time};
  add_samples(source, view.real_time, 1, folded->stack_node, &times);
  add_callees(self->parent, self->nodes, &times);
  self->size[0] = 1;
  for (int32_t i = 0; i < source->sample_count; i++) {
    self->size[folded->stack_node[source->sample_stack[i]]] = 1;
  }
  for (int32_t node = self->nodes - 1; node > 0; node--) {
    const int32_t parent = self->parent[node];
    if (self->size[node] > 0 && parent >= 0) {
      self->size[parent] += self->size[node] + (self->size[parent] == 0);
      self->first[parent]++;
    }
  }
}

static void place_nodes(const folded_tree *folded, layout *self) {
  for (int32_t node = 1; node <= self->nodes; node++) {
    self->first[node] += self->first[node - 1];
  }
  for (int32_t node = self->nodes - 1; node > 0; node--) {
    if (self->size[node] > 0 && self->parent[node] >= 0) {
      self->children[--self->first[self->parent[node]]] =
          (ranked_node){self->time[node], node};
    }
  }
  if (folded->workers != 0) {
    self->row[folded->workers] = self->size[0];
  }
  for (int32_t node = 0; node < self->nodes; node++) {
    ranked_node *children = self->children + self->first[node];
    const int32_t count = self->first[node + 1] - self->first[node];
    if (count > 1) {
      qsort(children, (size_t)count, sizeof *children, hotter_first);
    }
    int32_t row = self->row[node] + 1;
    for (int32_t i = 0; i < count; i++) {
      self->row[children[i].node] = row;
      row += self->size[children[i].node];
    }
  }
}

static bool fill_rows(const profile *source, const folded_tree *folded,
                      const layout *self, call_tree *tree) {
  tree->rows =
      self->size[0] + (folded->workers != 0 ? self->size[folded->workers] : 0);
  int32_t **columns[] = {&tree->parent, &tree->function, &tree->recursion,
                         &tree->site};
  for (size_t i = 0; i < COUNT_OF(columns); i++) {
    *columns[i] = calloc((size_t)tree->rows, sizeof(int32_t));
    if (*columns[i] == NULL) {
      return false;
    }
  }
  for (int32_t node = 0; node < self->nodes; node++) {
    if (self->size[node] > 0) {
      const int32_t row = self->row[node];
      const int32_t parent = self->parent[node];
      tree->parent[row] = parent < 0 ? -1 : self->row[parent];
      tree->function[row] = node_function(folded, node);
      tree->recursion[row] = folded->recursion.at[node];
    }
  }
  for (int32_t stack = 0; stack <= source->stack_count; stack++) {
    const int32_t node = tree->stack_row[stack];
    tree->stack_row[stack] = node != NOT_SAMPLED && self->size[node] > 0
                                 ? self->row[node]
                                 : NOT_SAMPLED;
  }
  return true;
}

static bool order_rows(const profile *source, view_options view,
                       folded_tree *folded, call_tree *tree) {
  const size_t nodes = (size_t)node_count(folded);
  layout self = {node_count(folded),
                 calloc(nodes, sizeof(int32_t)),
                 calloc(nodes, sizeof(double)),
                 calloc(nodes, sizeof(int32_t)),
                 calloc(nodes + 1, sizeof(int32_t)),
                 calloc(nodes, sizeof(int32_t)),
                 calloc(nodes, sizeof(ranked_node))};
  bool ok = self.parent != NULL && self.time != NULL && self.size != NULL &&
            self.first != NULL && self.row != NULL && self.children != NULL;
  if (ok) {
    measure_nodes(source, view, folded, &self);
    place_nodes(folded, &self);
    tree->stack_row = folded->stack_node;
    folded->stack_node = NULL;
    ok = fill_rows(source, folded, &self, tree);
  }
  free(self.parent);
  free(self.time);
  free(self.size);
  free(self.first);
  free(self.row);
  free(self.children);
  return ok;
}

// Picks, for each row, the call site with the most time under it.
static bool choose_sites(const profile *source, const int32_t *stack_site,
                         call_tree *tree) {
  double *time = calloc((size_t)source->stack_count + 1, sizeof *time);
  int32_t *best = calloc((size_t)tree->rows, sizeof *best);
  pair_table sites = {0};
  double_vector site_time = {0};
  bool ok = time != NULL && best != NULL &&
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
