// Entry points for finding source text and naming functions after it.
#include <R_ext/Memory.h>

#include "r_outline.h"
#include "r_profile.h"
#include "r_search.h"

static SEXP ffi_find_srcfiles(SEXP roots) {
  return find_srcfiles(roots);
}

static SEXP ffi_outline(SEXP code) {
  return outline_code(code);
}

static int32_t *zeroed_ids(int32_t last) {
  return (int32_t *)S_alloc(last + 1, sizeof(int32_t));
}

// Walks the stacks depth first, counting the frames of each key on the path.
static void find_repeats(const profile *source, const int32_t *frame_key,
                         int *is_repeat) {
  int32_t *child = zeroed_ids(source->stack_count);
  int32_t *sibling = zeroed_ids(source->stack_count);
  int32_t *open = zeroed_ids(source->frame_count);
  for (int32_t stack = source->stack_count; stack > 0; stack--) {
    sibling[stack] = child[source->stack_parent[stack - 1]];
    child[source->stack_parent[stack - 1]] = stack;
  }
  int32_t stack = 0;
  while (stack != 0 || child[0] != 0) {
    const int32_t next = child[stack];
    const int32_t key =
        frame_key[source->stack_frame[(next != 0 ? next : stack) - 1] - 1];
    if (next != 0) {
      child[stack] = sibling[next];
      is_repeat[next - 1] = key > 0 && open[key]++ > 0;
      stack = next;
    } else {
      open[key > 0 ? key : 0]--;
      stack = source->stack_parent[stack - 1];
    }
  }
}

// For each stack: `site`, the nearest frame further out that has a key, or 0;
// `repeated`, whether any such frame has the same key; and its `self` seconds.
static SEXP ffi_stack_sites(SEXP x, SEXP frame_keys) {
  const profile source = as_profile(x);
  const int32_t *key = checked_integers(frame_keys, source.frame_count);
  for (int32_t i = 0; i < source.frame_count; i++) {
    check_status(key[i] <= source.frame_count ? STATUS_OK : STATUS_MALFORMED);
  }
  SEXP result =
      PROTECT(new_list((const char *[]){"site", "self", "repeated", ""}));
  int32_t *site = add_integers(result, 0, (size_t)source.stack_count);
  for (int32_t i = 0; i < source.stack_count; i++) {
    const int32_t parent = source.stack_parent[i];
    const int32_t frame = parent > 0 ? source.stack_frame[parent - 1] : 0;
    site[i] = frame == 0 || key[frame - 1] > 0 ? frame : site[parent - 1];
  }
  double *self = add_zeros(result, 1, (size_t)source.stack_count);
  for (int32_t i = 0; i < source.sample_count; i++) {
    if (source.sample_stack[i] > 0) {
      self[source.sample_stack[i] - 1] += source.duration[i];
    }
  }
  SET_VECTOR_ELT(result, 2, Rf_allocVector(LGLSXP, source.stack_count));
  find_repeats(&source, key, LOGICAL(VECTOR_ELT(result, 2)));
  UNPROTECT(1);
  return result;
}

const R_CallMethodDef sources_routines[] = {
    ROUTINE(find_srcfiles, 1), ROUTINE(outline, 1), ROUTINE(stack_sites, 2),
    END_OF_ROUTINES};
