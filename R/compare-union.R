# Lays two profiles over each other, so that a call path or a function is the
# same row in both.

# Returns the `tree` of both, the `functions` in it, and each of the two `sides`
# as its samples' `row`, `run`, and `time` and `alloc` per run.
unite_profiles <- function(profiles) {
  has_gc <- all(vapply(profiles, function(x) x$info$has.gc, NA))
  view <- profiles[[1L]]$view
  view[c("real.time", "inverted", "rooted")] <- list(TRUE, FALSE, FALSE)
  view$native <- all(vapply(profiles, function(x) x$view$native, NA))
  sides <- lapply(profiles, per_run_samples)
  profiles <- Map(function(x, side) {
    x$view <- view
    # From here on the work is by stack, not by sample.
    seconds <- sum_groups(side$time, side$row, max(side$row))
    stack <- x$samples$stack[!duplicated(side$row)]
    x$samples <- list(stack = stack, time = seconds, duration = seconds)
    gather_collections(without_lines(x), has_gc)
  }, unname(profiles), sides)
  pairs <- renamed_functions(profiles)
  both <- bind_profiles(Map(rename_functions, profiles, pairs, list(pairs)))
  tree <- call_tree(both, stacks = TRUE)
  tree$library <- both$functions$library[tree$fun]
  rows <- sample_rows(both, tree)
  sides[[2L]]$row <- rows[sides[[2L]]$row + max(sides[[1L]]$row)]
  sides[[1L]]$row <- rows[sides[[1L]]$row]
  list(
    tree = tree, functions = function_index(tree), sides = sides, pairs = pairs
  )
}

# Here `row` numbers the stacks that have samples.
per_run_samples <- function(x) {
  list(
    row = match(x$samples$stack, unique(x$samples$stack)),
    run = sample_column(x, "run"),
    time = sample_lengths(x) / x$info$runs,
    alloc = if (!is.null(x$samples$alloc)) {
      pmax(x$samples$alloc, 0, na.rm = TRUE) / x$info$runs
    }
  )
}

# Lines move in an edit, and would tell apart what should be one function.
without_lines <- function(x) {
  x$frames$file[] <- NA_integer_
  x$frames$line[] <- NA_integer_
  x$stacks$frame[is.na(x$frames$fun)[x$stacks$frame]] <- NA
  x
}

# A collection interrupts whichever function happens to fill the heap, so all of
# them move to the root. If the other profile does not show them, they stay in
# their callers' time.
gather_collections <- function(x, is_shown) {
  name <- stack_names(x)
  is_gc <- which(name == "<GC>")
  if (is_shown) {
    root <- nearest_flagged(x$stacks$parent, name %in% workers_name)
    x$stacks$parent[is_gc] <- root[is_gc]
  } else {
    x$stacks$frame[is_gc] <- NA
  }
  compact_profile(x)
}

# The names that stand for one function: a vector for each profile.
renamed_functions <- function(profiles) {
  names <- lapply(profiles, function(x) x$functions$name)
  own <- Map(setdiff, names, rev(names))
  tops <- Map(intersect, lapply(profiles, top_function), own)
  if (any(lengths(tops) == 0L)) {
    tops <- list(character(), character())
  }
  Map(c, tops, moved_functions(Map(setdiff, own, tops)))
}

# The function that a version is one call to, unless it is one of base R's.
top_function <- function(x) {
  parent <- x$stacks$parent
  self <- sum_groups(x$samples$duration, x$samples$stack, length(parent))
  tops <- which(parent == 0L)
  name <- stack_names(x)[tops]
  total <- sum_below(parent, self)[tops] * !startsWith(name, "<")
  setdiff(name[total > 0.9 * sum(total)], names(baseenv()))
}

# A function with no name of its own is known by its place, as in
# `function (a.R:3)`. Those that alone differ only in that are taken as one.
moved_functions <- function(names) {
  place <- " [(][^()]*:[0-9]+[)]$"
  names <- lapply(names, grep, pattern = place, perl = TRUE, value = TRUE)
  stems <- lapply(names, sub, pattern = place, replacement = "")
  sole <- lapply(stems, function(stem) setdiff(stem, stem[duplicated(stem)]))
  shared <- intersect(sole[[1L]], sole[[2L]])
  Map(function(name, stem) name[match(shared, stem)], names, stems)
}

paired_names <- function(pairs) {
  paste(pairs[[1L]], "->", pairs[[2L]], recycle0 = TRUE)
}

rename_functions <- function(x, names, pairs) {
  pair <- match(x$functions$name, names)
  x$functions$name[!is.na(pair)] <- paired_names(pairs)[pair[!is.na(pair)]]
  x
}

# Numbers the functions of a tree, the workers' apart. A root's own time counts
# as a function too. Returns each one's first `row`, each tree row's `key`, the
# `roots`, and `outer`: the key where a row's total counts for its function,
# which is once for each sample.
function_index <- function(tree) {
  key <- row_ids(first_match(tree$fun), as.integer(is_worker_row(tree)))
  list(
    row = which(!duplicated(key)), key = key, roots = which(is.na(tree$parent)),
    outer = replace(key, !is_outermost(tree$parent, key), NA)
  )
}

# The sums of the samples' values for every call path, and then for every
# function. These are the `items` that get a verdict.
item_sums <- function(union, values, rows, with_callees = TRUE) {
  index <- union$functions
  self <- sum_groups(values, rows, length(index$key))
  if (!with_callees) {
    return(c(self, sum_groups(self, index$key, length(index$row))))
  }
  total <- sum_below(union$tree$parent, self)
  counted <- replace(total, index$roots, self[index$roots])
  c(total, sum_groups(counted, index$outer, length(index$row)))
}

# Each item's row in the tree.
item_rows <- function(union) {
  c(seq_along(union$tree$parent), union$functions$row)
}
