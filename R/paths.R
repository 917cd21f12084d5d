# Passes over a tree whose `parent` is an earlier node, or 0 or NA at a root.

# The sum of each node's value and its ancestors'.
sum_above <- function(parent, values) {
  .Call(C_sum_paths, parent, as.double(values), TRUE)
}

# The sum of each node's value and its descendants'.
sum_below <- function(parent, values) {
  .Call(C_sum_paths, parent, as.double(values), FALSE)
}

# The innermost flagged node on the way to each node, itself included, or 0.
nearest_flagged <- function(parent, flagged) {
  .Call(C_find_nearest, parent, as.integer(flagged))
}

# Whether each node of a depth-first tree has no ancestor with the same key.
# Their totals count a sample once for each key. `key` is from row_ids().
is_outermost <- function(parent, key) {
  .Call(C_flag_outermost, parent, key)
}

# The sum of the values in each of the groups 1 to `count`; NA is no group.
sum_groups <- function(values, group, count) {
  # As a tree: the groups, and each value a child of its own.
  sum_below(c(integer(count), group), c(numeric(count), values))[seq_len(count)]
}

# Whether each row of a call tree is in the workers' branch, which comes last.
is_worker_row <- function(tree) {
  cumsum(is.na(tree$parent)) > 1L
}
