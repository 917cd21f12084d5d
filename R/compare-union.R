# Lays two profiles over each other, so that a call path or a function is the
# same row in both.

# Returns the `tree` of both, the `functions` in it, and each of the two `sides`
# as its samples' `row`, `run`, and `time` and `alloc` per run.
unite_profiles <- function(profiles) {
  has_gc <- all(vapply(profiles, function(x) x$info$has.gc, NA))
  view <- profiles[[1L]]$view
  view[c("real.time", "inverted", "rooted")] <- list(TRUE, FALSE, FALSE)
  view$native <- all(vapply(profiles, function(x) x$view$native, NA))
  sides <- lapply(profiles, function(x) {
    list(
      run = sample_column(x, "run"), time = sample_lengths(x) / x$info$runs,
      alloc = if (!is.null(x$samples$alloc)) {
        pmax(x$samples$alloc, 0, na.rm = TRUE) / x$info$runs
      }
    )
  })
  profiles <- Map(function(x, side) {
    x <- gather_collections(without_lines(x), has_gc)
    x$view <- view
    x$samples <- list(
      stack = x$samples$stack, time = side$time, duration = side$time
    )
    x
  }, unname(profiles), sides)
  pairs <- renamed_functions(profiles)
  both <- bind_profiles(Map(rename_functions, profiles, pairs, list(pairs)))
  tree <- call_tree(both, stacks = TRUE)
  tree$library <- both$functions$library[tree$fun]
  rows <- sample_rows(both, tree)
  count <- length(sides[[1L]]$time)
  sides[[1L]]$row <- rows[seq_len(count)]
  sides[[2L]]$row <- rows[count + seq_along(sides[[2L]]$time)]
  list(
    tree = tree, functions = function_index(tree), sides = sides, pairs = pairs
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
  trees <- lapply(profiles, call_tree)
  own <- Map(function(tree, other) {
    setdiff(tree$name[-1L], other$name[-1L])
  }, trees, rev(trees))
  tops <- Map(intersect, lapply(trees, top_function), own)
  if (any(lengths(tops) == 0L)) {
    tops <- list(character(), character())
  }
  Map(c, tops, moved_functions(Map(setdiff, own, tops)))
}

# The function that a version is one call to, unless it is one of base R's.
top_function <- function(tree) {
  total <- tree$measures$total
  rows <- which(tree$parent == 1L & !startsWith(tree$name, "<"))
  name <- tree$name[rows[total[rows] > 0.9 * sum(total[rows])]]
  setdiff(name, names(baseenv()))
}

# A function with no name of its own is known by its place, as in
# `function (a.R:3)`. Those that alone differ only in that are taken as one.
moved_functions <- function(names) {
  place <- " [(][^()]*:[0-9]+[)]$"
  names <- lapply(names, grep, pattern = place, value = TRUE)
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
# as a function too. Returns each one's first `row`, each tree row's `key`, and
# the `outer` rows, whose totals count a sample once for each function.
function_index <- function(tree) {
  key <- row_ids(first_match(tree$fun), as.integer(is_worker_row(tree)))
  list(
    row = which(!duplicated(key)), key = key,
    outer = which(is_outermost(tree$parent, key))
  )
}

# The sums of the samples' values for every call path, callees included, and
# then for every function. These are the `items` that get a verdict.
item_totals <- function(union, values, rows) {
  parent <- union$tree$parent
  self <- sum_groups(values, rows, length(parent))
  total <- sum_below(parent, self)
  outer <- union$functions$outer
  counted <- ifelse(is.na(parent[outer]), self[outer], total[outer])
  c(total, sum_groups(
    counted, union$functions$key[outer], length(union$functions$row)
  ))
}

# The same, without callees.
item_selves <- function(union, values, rows) {
  self <- sum_groups(values, rows, length(union$tree$parent))
  c(self, sum_groups(self, union$functions$key, length(union$functions$row)))
}

# Each item's row in the tree.
item_rows <- function(union) {
  c(seq_along(union$tree$parent), union$functions$row)
}
