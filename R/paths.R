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
  .Call(C_find_nearest, parent, flagged)
}

# Whether each node is flagged or under one that is.
is_under <- function(parent, flagged) {
  nearest_flagged(parent, flagged) > 0L
}

# Whether each node of a depth-first tree has no ancestor with the same key.
# Their totals count a sample once for each key. `key` is from row_ids().
is_outermost <- function(parent, key) {
  .Call(C_flag_outermost, parent, key)
}

# The sum of the values in each of the groups 1 to `count`; NA is no group.
sum_groups <- function(values, group, count) {
  .Call(C_sum_groups, as.double(values), as.integer(group), count)
}

# Likewise the greatest, or 0.
group_maxima <- function(values, group, count) {
  .Call(C_group_maxima, values, group, count)
}

# For each key from row_ids(), the sum of its outermost nodes' `total`.
sum_once <- function(parent, total, key) {
  sum_groups(total * is_outermost(parent, key), key, max(key))
}

# These rows of a table of nodes; a `parent` that is not among them is NA.
keep_nodes <- function(nodes, rows) {
  nodes <- take_rows(nodes, rows)
  nodes$parent <- match(nodes$parent, rows)
  nodes
}

# The main root of a call tree, and then the workers' if there is one.
tree_roots <- function(tree) {
  which(is.na(tree$parent))
}

# Whether rows of a call tree are in the workers' branch, which comes last.
is_worker_row <- function(tree, rows = seq_along(tree$parent)) {
  rows >= c(tree_roots(tree), length(tree$parent) + 1L)[[2L]]
}
