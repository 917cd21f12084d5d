#' Print a profile as a call tree
#'
#' `print()` shows the hottest call paths that fit on one screen, under the
#' profile's overall figures. Calls from code with source, which you can change,
#' come before others of up to three times their size. `format()` returns the
#' same lines.
#'
#' Each row has the figures of one call path, as in
#' [as.data.frame()][prof_tables], and its `total` is its `self` plus the totals
#' of the rows directly under it. A column with nothing in it is left out, as is
#' a root that holds only one call. Where space is short, only `total` shows the
#' unit that all times share.
#'
#' | Mark | Meaning |
#' |---|---|
#' | `a > b` | `a` calls `b`. The figures and the `id` are those of `b` |
#' | `a ... b` | The same, with calls between them left out |
#' | `b ...` | What `b` calls is left out |
#' | `... 5 more` | All else under the parent row, including within chains |
#' | `f (26 deep)` | A recursion, and the most times that it went round |
#' | `dgemm_ [libblas.so]` | A native function and its library |
#' | `jobs.R:10` | The hottest call site; in a chain, the innermost one |
#' | `+20` | Levels of indentation that did not fit |
#'
#' Call sites are links in terminals that have them.
#'
#' To see what was left out, give a row's `id` to [prof_focus()], or raise `n`.
#' `print(x, n = Inf)` gives every call a row.
#'
#' @section Memory:
#' "Allocated" is all the vector memory that a run asked for, however soon it
#' was freed. For a log it is a lower bound. "Peak heap" is the most that R held
#' in any one sample, with garbage and all that the session held before.
#'
#' @param x A profile.
#' @param n The most rows to show. The default fills the terminal, or 30 lines
#'   where its height is not known. Workers' rows count, but each tree shows at
#'   least its root.
#' @param depth The deepest level of calls to show.
#' @param threshold Calls with less than this share of the whole, by the measure
#'   in `sort`, get no row. The default is 0.005, unless the whole tree fits.
#' @param unit The unit of times: `"auto"`, `"ns"`, `"us"`, `"ms"`, `"s"`,
#'   `"min"` or `"h"`.
#' @param sort The measure that chooses and orders the rows: `"total"`,
#'   `"self"`, `"cpu"`, `"wait"`, `"gc"`, `"alloc"`, `"release"`, `"dups"`,
#'   `"cons"` or `"samples"`. `"self"` ranks a call by the greatest self time in
#'   or under it.
#' @param width The number of columns; by default, the console's. Colour and
#'   Unicode follow the options of the cli package.
#' @param ... For `print()`, arguments for `format()`.
#' @return `print()` returns `x` invisibly, and `format()` a character vector.
#' @seealso [summary.prof_tree()] for flat lists, [prof_source()] for lines.
#' @examples
#' p <- prof_tree(glm(am ~ wt, binomial, mtcars), target.time = 0.2)
#' p
#' print(p, n = 10, sort = "self", unit = "ms")
#' print(p, depth = 2)
#' @export
print.prof_tree <- function(x, ...) {
  writeLines(format(x, ...))
  invisible(x)
}

#' @rdname print.prof_tree
#' @export
format.prof_tree <- function(x, n = NULL, depth = Inf, threshold = NULL,
                             unit = "auto", sort = "total", width = NULL, ...) {
  info <- prof_info(x)
  check_print_dots(...)
  if (!is.null(n)) {
    check_number(n, 1, Inf, whole = TRUE)
  }
  check_number(depth, 0, Inf, whole = TRUE)
  if (!is.null(threshold)) {
    check_number(threshold, 0, 1)
  }
  check_unit(unit)
  console <- new_console(width)
  tree <- printable_tree(x)
  check_sort(sort, root_measures(tree, 1L))
  options <- list(
    depth = depth, threshold = threshold, unit = unit,
    # Bottom up, a function's self time is its total.
    sort = if (x$view$inverted && sort == "self") "total" else sort,
    inverted = x$view$inverted
  )
  notes <- c(
    profile_notes(x, info),
    if (x$view$inverted) "Bottom up: under each function are its callers."
  )
  lines <- header_lines(x$label, header_figures(x, info), notes, console)
  if (length(x$samples$stack) > 0L) {
    height <- screen_height() - length(lines)
    lines <- c(lines, tree_lines(x, tree, n, height, options, console))
  }
  finish_lines(lines, console)
}

printable_tree <- function(x) {
  tree <- call_tree(x, stacks = TRUE)
  size <- length(tree$parent)
  tree$children <- tabulate(tree$parent, size)
  tree$is.sampled <- occurs(sample_rows(x, tree), size)
  tree
}

# The lines to fill, leaving two for the command and the next prompt. Readline
# keeps LINES up to date.
screen_height <- function() {
  height <- if (interactive()) strtoi(Sys.getenv("LINES"), 10L) else NA
  if (is.na(height) || height < 1L) 30L else min(height - 2L, 50L)
}

fewest_default_rows <- 12L
default_threshold <- 0.005

# The trees and the footer, in `n` rows or else in about `height` lines.
tree_lines <- function(x, tree, n, height, options, console) {
  roots <- tree_roots(tree)
  roots <- roots[tree$children[roots] > 0L | tree$is.sampled[roots]]
  if (is.null(n)) {
    frame <- footer_height(x, roots, console) + 3L * length(roots) - 1L
    n <- max(height - frame, fewest_default_rows)
  }
  options$n <- n
  # A root's other contents go with it, if they would round to 0%.
  options$slack <- min(options$threshold, if (n < Inf) default_threshold else 0)
  options$threshold <- options$threshold %||%
    if (length(tree$parent) - 1L > n) default_threshold else 0
  nodes <- lapply(roots, eligible_nodes, tree = tree, options = options)
  layouts <- share_budget(tree, nodes, n)
  tables <- Map(function(root, layout) {
    c(
      "", if (root > 1L) workers_heading(console),
      tree_table(x, tree, root, layout, options, console)
    )
  }, roots, layouts)
  c(unlist(tables), footer_lines(x, tree, roots, layouts, options, console))
}

# The main process mostly waits while workers run, so it gets the smaller part.
# Either tree may use what the other does not need.
share_budget <- function(tree, nodes, n) {
  if (length(nodes) == 1L) {
    return(list(choose_rows(tree, nodes[[1L]], n)))
  }
  rest <- function(layout) n - layout$rows
  main <- choose_rows(tree, nodes[[1L]], floor(n / 2))
  workers <- choose_rows(tree, nodes[[2L]], rest(main))
  list(choose_rows(tree, nodes[[1L]], rest(workers)), workers)
}

tree_table <- function(x, tree, root, layout, options, console) {
  wholes <- root_measures(tree, root)
  measures <- shown_measures(x, wholes, options$sort)
  rows <- arrange_rows(tree, layout, measures, options$sort)
  own <- if (x$view$inverted) 0 else rows$measures$self
  rows$is.hot <- rep_len(own > hot_share * wholes[["total"]], layout$rows)
  columns <- measure_cells(rows$measures, wholes, options$sort, options$unit)
  if (has_hidden_nodes(tree, layout)) {
    id <- ifelse(is.na(rows$node), "", as.character(rows$node))
    columns <- c(list(id = id), columns)
  }
  figures <- join_columns(narrow_columns(columns, options$sort, console$width))
  room <- console$width - nchar(figures[[1L]]) - 2L
  labels <- tree_labels(x, tree, rows, room, console)
  c(
    paint(figures[[1L]], console$faint),
    paste0(paint(figures[-1L], console$faint, is.na(rows$node)), "  ", labels)
  )
}

# Leaves room for names: first by writing the unit of times only in `total`,
# then by dropping columns.
narrow_columns <- function(columns, sort, width) {
  if (sum(column_widths(columns)) > width - 42L) {
    is_part <- names(columns) %in% parts_of_total
    columns[is_part] <- lapply(columns[is_part], without_unit)
  }
  optional <- setdiff(c("alloc", "wait", "self"), sort)
  fit_columns(columns, optional, max(width - 34L, width %/% 2L))
}

has_hidden_nodes <- function(tree, layout) {
  sum(tree$children[layout$node]) >= length(layout$node)
}
