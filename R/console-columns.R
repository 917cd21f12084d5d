# The columns of figures in the console's tables. `wholes` has, for each
# measure, the figure that shares are of.

check_unit <- function(unit) {
  check_choice(unit, c("auto", names(time_units)))
}

# Each `key`, which is an id or NA, and the `sum` of its values, largest first.
sum_by <- function(values, key) {
  id <- replace(key, is.na(key), 0L) + 1L
  count <- max(1L, id)
  used <- which(occurs(id, count))
  # NA comes last among equals.
  used <- c(used[used > 1L], used[used == 1L])
  sums <- sum_groups(values, id, count)[used]
  largest <- order(-sums, method = "radix")
  list(key = replace(used - 1L, used == 1L, NA)[largest], sum = sums[largest])
}

first_rows <- function(table, n) {
  take_rows(table, seq_len(min(n, length(table[[1L]]))))
}

# The `wholes` of the trees under `root`; NA where not recorded.
root_measures <- function(tree, root) {
  wholes <- vapply(tree$measures, function(values) {
    if (is.null(values)) NA_real_ else sum(values[root])
  }, 0)
  replace(wholes, "self", wholes[["total"]])
}

# The same for a part from split_workers().
whole_measures <- function(x) {
  # Only collections need their stacks, so most of the tree is not built.
  stack <- x$samples$stack
  x$samples$stack <- stack * is_gc_stack(x)[stack + 1L]
  tree <- call_tree(x)
  root_measures(tree, is.na(tree$parent))
}

check_sort <- function(sort, wholes) {
  check_choice(sort, names(wholes))
  if (is.na(wholes[[sort]])) {
    stop_proftree(
      "not_recorded", "Cannot sort by %s, which this profile did not record.",
      quote_text(sort)
    )
  }
}

# Every profile waits a little, when the system runs something else.
notable_share <- 0.01

shown_measures <- function(x, wholes, sort, with_gc = FALSE) {
  is_notable <- wholes[c("wait", "gc")] > notable_share * wholes[["total"]]
  unique(c(
    "total",
    if (!x$view$inverted) "self",
    if (isTRUE(is_notable[["wait"]]) && x$view$real.time) "wait",
    if (isTRUE(is_notable[["gc"]]) && with_gc) "gc",
    if (isTRUE(wholes[["alloc"]] > 0)) "alloc",
    sort
  ))
}

# These are shown on the scale of `total`.
parts_of_total <- c("self", "cpu", "wait", "gc")

# The columns that have anything in them, with shares after the `main` one.
measure_cells <- function(measures, wholes, main, unit) {
  columns <- lapply(names(measures), function(measure) {
    is_part <- measure %in% parts_of_total
    scale <- wholes[[if (is_part) "total" else measure]]
    format_measure(measures[[measure]], measure, scale, unit)
  })
  names(columns) <- names(measures)
  share <- format_share(measures[[main]], wholes[[main]])
  columns <- append(columns, list(share), match(main, names(columns)))
  is_used <- vapply(columns, function(cells) any(nzchar(cells)), NA)
  columns[is_used | names(columns) == main]
}

# Each line's cells, aligned right under the columns' names, which come first.
join_columns <- function(columns) {
  cells <- Map(function(title, cells) {
    gap <- if (nzchar(title)) "  " else " "
    paste0(gap, align_right(c(title, cells)))
  }, names(columns), columns)
  substring(do.call(paste0, unname(cells)), 3L)
}

without_unit <- function(cells) {
  sub(" .*", "", cells, perl = TRUE)
}

column_widths <- function(columns) {
  titles <- names(columns)
  widest <- vapply(columns, function(cells) max(nchar(cells), 0L), 0L)
  pmax(widest, nchar(titles)) + 1L + nzchar(titles)
}

# Drops the `optional` columns, in order, until the rest fit in `room`.
fit_columns <- function(columns, optional, room) {
  widths <- column_widths(columns)
  is_kept <- rep(TRUE, length(columns))
  for (name in optional) {
    if (sum(widths[is_kept]) > room) {
      is_kept[names(columns) == name] <- FALSE
    }
  }
  columns[is_kept]
}
