# What the writers share. Each appends rows of text to the file at `path`.

# Like paste0(..., collapse = ""), straight to the file. A column is text,
# doubles, which are rounded, ids, of which NA prints nothing, or from one of
# the two functions below. One of no length means no rows.
append_rows <- function(path, ...) {
  check_written(.Call(C_append_rows, path, list(...)))
}

check_written <- function(failure) {
  if (!is.null(failure)) {
    stop(failure, ".", call. = FALSE)
  }
}

# `labels[ids]`, with nothing for an id that is NA or 0.
lookup_column <- function(labels, ids) {
  list(labels = labels, ids = ids)
}

# For the nodes `ids` of a tree, `labels[label]` of each node on the way there,
# leaving out those whose `label` is NA. `separator` is one byte or none.
path_column <- function(labels, ids, parent, label, separator,
                        leaf.first = FALSE) {
  list(
    labels = labels, ids = ids, parent = parent, label = label,
    separator = separator, leaf.first = leaf.first
  )
}

# What goes before each of `count` items of a JSON array.
comma_column <- function(count) {
  lookup_column(",", rep.int(0:1, c(min(count, 1L), max(count - 1L, 0L))))
}

# `values * scale` as whole numbers, whose running sum stays within a half of
# the true one.
round_along <- function(values, scale = 1) {
  .Call(C_round_along, values, scale)
}

mark_native <- function(name, library) {
  rows <- which(!is.na(library))
  if (length(rows) > 0L) {
    name[rows] <- sprintf("%s [%s]", name[rows], library[rows])
  }
  name
}

# The top-down tree, with the `labels` of its functions and each row's `label`
# among them. Label 1 is top-level code.
export_tree <- function(x, ..., columns = NULL) {
  tree <- call_tree(x, inverted = FALSE, ..., columns = columns, stacks = TRUE)
  label <- row_ids(c(NA, tree$fun))
  used <- c(NA, tree$fun[first_appearances(label)[-1L] - 1L])
  tree$label <- label[-1L]
  tree$library <- x$functions$library[used]
  tree$labels <- escape_controls(
    mark_native(caller_names(x, used), tree$library)
  )
  tree
}

# The paths to `rows`, without the roots in `hidden`. Where that leaves nothing,
# the path is top-level code.
tree_column <- function(tree, labels, rows, separator, hidden) {
  for (root in hidden) {
    rows[rows == root] <- length(tree$parent) + 1L
  }
  label <- c(replace(tree$label, hidden, NA), 1L)
  path_column(labels, rows, c(tree$parent, NA), label, separator)
}

# A log does not say which clock it has.
clock_name <- function(x) {
  if (!x$view$real.time) {
    return("CPU time")
  }
  if (is_from_log(x)) "time" else "real time"
}

# "real time per run, 3 runs", or "real time" for one run.
describe_figures <- function(x, per_run, what = clock_name(x)) {
  if (x$info$runs == 1) {
    return(what)
  }
  template <- if (per_run) "%s per run, %s runs" else "%s over %s runs"
  sprintf(template, what, format_count(x$info$runs))
}

export_title <- function(x, per_run, label = x$label) {
  escape_controls(sprintf("%s: %s", label, describe_figures(x, per_run)))
}
