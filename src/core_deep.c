// Neither the samples around a deep one nor other episodes say anything sure
// about its callers, so only what the episode's own traces agree on counts. A
// trace is followed from its root to the first call of the outermost function
// that survived, which is where the recursion starts.
#include "core_deep.h"

// More would add nothing to what they agree on.
enum { TRACES_COMPARED = 64 };

static int32_t outermost_name(const store *from, int32_t stack) {
  int32_t name = 0;
  for (; stack != 0; stack = store_parent(from, stack)) {
    name = store_leaf(from, stack) != 0 ? store_leaf(from, stack) : name;
  }
  return name;
}

// The stack that makes the outermost call to `name`, or -1.
static int32_t first_caller(const store *from, int32_t stack, int32_t name) {
  int32_t caller = -1;
  for (; stack != 0; stack = store_parent(from, stack)) {
    if (store_leaf(from, stack) == name) {
      caller = store_parent(from, stack);
    }
  }
  return caller;
}

static int32_t common_ancestor(const store *from, int32_t a, int32_t b) {
  // A parent's id is less than its children's.
  while (a != b) {
    if (a > b) {
      a = store_parent(from, a);
    } else {
      b = store_parent(from, b);
    }
  }
  return a;
}

static int32_t agreed_caller(const store *from, const deep_trace *traces,
                             size_t count, int32_t name) {
  int32_t agreed = -1;
  for (size_t i = 0; i < count; i += count / TRACES_COMPARED + 1) {
    const int32_t caller = first_caller(from, traces[i].stack, name);
    if (caller >= 0) {
      agreed = agreed < 0 ? caller : common_ancestor(from, agreed, caller);
    }
  }
  return agreed;
}

// Remembers one answer for each pair of ids.
typedef struct {
  pair_table questions;
  id_vector answers;
} memo;

enum { UNANSWERED = -2 };

static int32_t *recall(memo *self, store *failures, int32_t a, int32_t b) {
  const int32_t id = pair_intern(&self->questions, a, b);
  if (id == 0 || ((size_t)id > self->answers.size &&
                  !VECTOR_PUSH(self->answers, UNANSWERED))) {
    store_fail(failures, STATUS_NO_MEMORY);
    return NULL;
  }
  return &self->answers.at[id - 1];
}

typedef struct {
  store *store;
  const deep_evidence *evidence;
  size_t first_trace; // of the present episode
  memo callers;       // by episode and name
  memo placed;        // by caller and surviving stack
} placer;

static int32_t caller_from(placer *self, int32_t episode, int32_t name) {
  int32_t *caller = recall(&self->callers, self->store, episode, name);
  if (caller != NULL && *caller == UNANSWERED) {
    const deep_trace *traces = self->evidence->traces.at;
    const size_t first = self->first_trace;
    size_t end = first;
    while (end < self->evidence->traces.size &&
           traces[end].episode == episode) {
      end++;
    }
    *caller = end == first ? -1
                           : agreed_caller(self->store, traces + first,
                                           end - first, name);
  }
  return caller == NULL ? -1 : *caller;
}

static int32_t place(placer *self, int32_t survivors, int32_t episode) {
  const int32_t name = outermost_name(self->store, survivors);
  int32_t caller = caller_from(self, episode, name);
  caller = caller >= 0 ? caller : 0;
  int32_t *placed = recall(&self->placed, self->store, caller, survivors);
  if (placed != NULL && *placed == UNANSWERED) {
    const int32_t marker =
        store_push_name(self->store, caller, SPAN_OF(DEEP_STACK_NAME));
    *placed = store_graft(self->store, survivors, 0, marker);
  }
  return placed == NULL ? 0 : *placed;
}

void place_deep_rows(store *into, const deep_evidence *evidence,
                     sample_row *rows) {
  placer self = {.store = into, .evidence = evidence};
  for (size_t i = 0; i < evidence->rows.size; i++) {
    const deep_row deep = evidence->rows.at[i];
    while (self.first_trace < evidence->traces.size &&
           evidence->traces.at[self.first_trace].episode < deep.episode) {
      self.first_trace++;
    }
    rows[deep.row].stack = place(&self, rows[deep.row].stack, deep.episode);
  }
  pair_table_free(&self.callers.questions);
  pair_table_free(&self.placed.questions);
  free(self.callers.answers.at);
  free(self.placed.answers.at);
}
