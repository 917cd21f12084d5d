# The columns that the viewer is sent for a comparison. Those of version 2 end
# in `.1`, and so on. Figures per run can be tiny, so times are in picoseconds.

comparison_columns <- function(x) {
  functions <- as.data.frame(x)
  versions <- names(x$profiles)
  others <- seq_along(versions)[-1L]
  pairs <- lapply(others, function(other) {
    rows <- functions[functions$version == versions[[other]], ]
    times <- rows[paste0(versions[c(1L, other)], ".time")]
    rows[c("old.total", "new.total")] <- unname(as.list(times))
    rows$library <- rows[["library"]] %||% NA_character_
    paths <- x$changes[[other - 1L]]$paths
    # The root stands for both versions' code, as the first function does.
    paths$name[[1L]] <- rows$name[[1L]]
    list(path = paths, fun = as.list(rows))
  })
  tables <- unlist(pairs, recursive = FALSE)
  gather <- function(name) unlist(lapply(tables, `[[`, name), use.names = FALSE)
  name <- gather("name")
  library <- gather("library")
  worker <- gather("worker")
  fun <- row_ids(first_match(name), first_match(library), worker)
  first <- first_appearances(fun)
  sizes <- vapply(tables, function(table) length(table$name), 0L)
  funs <- Map(\(from, size) fun[from + seq_len(size)], offsets(sizes), sizes)
  figures <- Map(
    change_columns, tables, funs,
    sprintf("%s.%%s.%d", names(tables), rep(others - 1L, each = 2L))
  )
  c(
    list(
      title = paste(versions, collapse = " vs "),
      summary = mapply(verdict_text, x$changes, lapply(others, function(other) {
        versions[c(1L, other)]
      })),
      notes = as.character(comparison_notes(x, versions)),
      versions = versions,
      name = name[first],
      library = library[first],
      worker = as.integer(worker[first])
    ),
    unlist(unname(figures), recursive = FALSE)
  )
}

# `template` makes each column's full name.
change_columns <- function(table, fun, template) {
  times <- c("old.total", "new.total", "old.self", "new.self", "lower", "upper")
  columns <- c(
    list(
      id = fun,
      parent = table[["parent"]],
      verdict = match(table$verdict, c("faster", "slower")),
      bounded = as.integer(is.finite(table$lower + table$upper))
    ),
    lapply(table[intersect(times, names(table))], `*`, 1e12)
  )
  stats::setNames(columns, sprintf(template, names(columns)))
}
