top_level_name <- "<top level>"
workers_name <- "<workers>"
compile_name <- "<compile>"

# Names by the ids that C returns: folding adds `<compile>` at the end.
function_names <- function(x, fun) {
  c(x$functions$name, compile_name)[fun]
}

tree_columns <- c(
  "depth", "recursion", "sites", "samples", "total", "self", "cpu", "wait",
  "gc", "alloc", "release", "dups", "cons"
)

# The tree in `x`'s view, with any settings in `...` changed, as `parent`, `fun`
# and the other `columns`. "sites" are `file` and `line`. The `measures` are a
# list of their own, with NULL where not recorded. `stacks = TRUE` adds
# `stack.row`: the row of raw stack `i` is at `i + 1`.
call_tree <- function(x, ..., columns = tree_columns, stacks = FALSE) {
  x$view[...names()] <- list(...)
  tree <- .Call(C_tree, x, c("parent", columns, if (stacks) "stack.row"))
  tree$title <- x$label
  tree$function.names <- function_names(x, TRUE)
  tree
}

# Most views show few of a tree's rows, so names are looked up when needed.
tree_names <- function(tree, rows = NULL) {
  fun <- if (is.null(rows)) tree$fun else tree$fun[rows]
  name <- tree$function.names[fun]
  if (is.na(tree$fun[[1L]])) {
    name[if (is.null(rows)) 1L else which(rows == 1L)] <- tree$title
  }
  name
}

# For each sample, its row in a tree made with `stacks = TRUE`.
sample_rows <- function(x, tree) {
  tree$stack.row[x$samples$stack + 1L]
}

# For the given rows, the names from the outermost function down, joined.
tree_paths <- function(tree, rows) {
  wanted <- occurs(rows, length(tree$fun))
  .Call(C_paths, tree$parent, tree$fun, tree$function.names, wanted)[rows]
}

# Measures for a data frame: NA where not recorded.
measure_columns <- function(measures) {
  is_absent <- vapply(measures, is.null, NA)
  if (any(is_absent)) {
    measures[is_absent] <- list(rep(NA_real_, length(measures$total)))
  }
  measures$samples <- as.integer(measures$samples)
  measures
}

# The columns that mark native frames, for a profile that has any.
native_columns <- function(x, fun, prefix = "") {
  if (has_native_frames(x)) {
    library <- x$functions$library[fun]
    columns <- list(native = !is.na(library), library = library)
    stats::setNames(columns, paste0(prefix, names(columns)))
  }
}
