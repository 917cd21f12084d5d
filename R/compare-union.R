# Lays two profiles over each other, so that a call path or a function is the
# same row in both.

# Returns the `tree` of both, the `functions` in it, and each of the two `sides`
# as its samples' `row`, any `run`, and `time` and `alloc` per run.
unite_profiles <- function(profiles) {
  has_gc <- all(vapply(profiles, function(x) x$info$has.gc, NA))
  view <- profiles[[1L]]$view
  view[c("real.time", "inverted", "rooted")] <- list(TRUE, FALSE, FALSE)
  view$native <- all(vapply(profiles, function(x) x$view$native, NA))
  sides <- lapply(profiles, per_run_samples)
  profiles <- Map(function(x, side) {
    x$view <- view
    x$samples <- list(stack = x$samples$stack, duration = side$time)
    gather_collections(x, has_gc)
  }, unname(profiles), sides)
  profiles <- Map(fold_lone_methods, profiles, rev(profiles))
  pairs <- renamed_functions(profiles)
  # Folding merges equal stacks, once their functions are the same.
  both <- merge_functions(
    join_tables(Map(rename_functions, profiles, pairs, list(pairs)))
  )
  tree <- call_tree(both, columns = "depth", stacks = TRUE)
  tree$libraries <- both$functions$library
  before <- c(0L, length(profiles[[1L]]$stacks$parent))
  for (i in 1:2) {
    stack <- profiles[[i]]$samples$stack
    sides[[i]]$row <- tree$stack.row[stack + (stack > 0L) * before[[i]] + 1L]
  }
  list(
    tree = tree, functions = function_index(tree), sides = sides, pairs = pairs
  )
}

per_run_samples <- function(x) {
  list(
    run = x$samples$run,
    time = sample_lengths(x) / x$info$runs,
    alloc = if (!is.null(x$samples$alloc)) {
      pmax(x$samples$alloc, 0, na.rm = TRUE) / x$info$runs
    }
  )
}

# A collection interrupts whichever function happens to fill the heap, so all of
# them move to the root. If the other profile does not show them, they stay in
# their callers' time.
gather_collections <- function(x, is_shown) {
  if (!is_shown) {
    x$frames$fun[x$frames$fun %in% which(x$functions$name == "<GC>")] <- NA
    return(x)
  }
  collections <- stacks_of(x, "<GC>")
  branches <- workers_stacks(x)
  is_worker <- is_in_stacks(x, branches)[collections]
  x$stacks$parent[collections] <- ifelse(is_worker, branches[1L], 0L)
  x
}

# Numbers the functions of a tree, the workers' apart. A root's own time counts
# as a function too. Returns each one's first `row`, each tree row's `key`, the
# `roots`, and `outer`: the key where a row's total counts for its function,
# which is once for each sample.
function_index <- function(tree) {
  key <- row_ids(tree$fun, is_worker_row(tree))
  list(
    row = first_appearances(key), key = key, roots = tree_roots(tree),
    outer = key * is_outermost(tree$parent, key)
  )
}

# The sums of the samples' values for every call path, and then for every
# function. These are the `items` that get a verdict.
item_sums <- function(union, values, rows, with_callees = TRUE) {
  key <- if (with_callees) union$functions$outer else union$functions$key
  .Call(C_item_sums, union$tree$parent, key, values, rows, with_callees)
}

function_items <- function(union) {
  length(union$tree$parent) + seq_along(union$functions$row)
}

# Whether each item is in the workers' branch.
is_worker_item <- function(union) {
  c(is_worker_row(union$tree), is_worker_row(union$tree, union$functions$row))
}
