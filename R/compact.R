# Restores a profile's invariants after its tables were edited or joined: equal
# rows merge and unused ones go. A stack whose frame is NA becomes its parent.
compact_profile <- function(x) {
  x <- merge_functions(merge_files(x))
  frame <- do.call(row_ids, unname(x$frames))
  x$stacks$frame <- frame[x$stacks$frame]
  x$frames <- take_rows(x$frames, first_appearances(frame))
  compact_stacks(x)
}

# The same, when only the stacks and samples were edited.
compact_stacks <- function(x) {
  rebuilt <- .Call(
    C_rebuild_stacks, x$stacks$parent, x$stacks$frame, x$samples$stack
  )
  x$samples$stack <- rebuilt$used
  x$stacks <- rebuilt$stacks
  x <- drop_unused(x, "frames", "stacks", "frame")
  x <- drop_unused(x, "functions", "frames", "fun")
  drop_unused(x, "files", "frames", "file")
}

merge_functions <- function(x) {
  same <- row_ids(
    first_match(x$functions$name), first_match(x$functions$library)
  )
  x$frames$fun <- first_appearances(same)[same][x$frames$fun]
  x
}

# One path may have had different text in different profiles.
merge_files <- function(x) {
  same <- first_match(x$files$path)
  shared <- which(!is_sole(same))
  for (rows in split(shared, same[shared])) {
    while (length(rows) > 0L) {
      text <- x$files$text[[rows[[1L]]]]
      is_equal <- vapply(x$files$text[rows], identical, NA, text)
      same[rows[is_equal]] <- rows[[1L]]
      rows <- rows[!is_equal]
    }
  }
  x$frames$file <- same[x$frames$file]
  x
}

# Keeps the rows of `table` that `column` of table `user` points to.
drop_unused <- function(x, table, user, column) {
  ids <- x[[user]][[column]]
  is_used <- occurs(ids, length(x[[table]][[1L]]))
  if (!all(is_used)) {
    x[[table]] <- take_rows(x[[table]], is_used)
    x[[user]][[column]] <- cumsum(is_used)[ids]
  }
  x
}
