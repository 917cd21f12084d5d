# The functions and call paths that explain a verdict, as a data frame and as
# lines for the console.

whole_name <- "<whole>"

#' @rdname print.prof_comparison
#' @export
as.data.frame.prof_comparison <- function(x, row.names = NULL,
                                          optional = FALSE, ...) {
  check_comparison(x)
  parts <- lapply(unname(x$changes), comparison_rows)
  rows <- do.call(Map, c(list(c), parts))
  version <- rep(seq_along(parts), lengths(lapply(parts, `[[`, "name")))
  by_version <- function(measure, suffix) {
    columns <- c(
      list(rows[[paste0("old.", measure)]]),
      other_versions(rows, version, rows[[paste0("new.", measure)]])
    )
    stats::setNames(columns, paste0(names(x$profiles), suffix))
  }
  new_table(c(
    list(name = rows$name, version = names(x$changes)[version]),
    by_version("total", ".time"), by_version("alloc", ".alloc"),
    list(change = change_of(rows)), rows[c("lower", "upper", "verdict")],
    list(
      ratio = rows$new.total / rows$old.total,
      self.change = rows$new.self - rows$old.self
    ),
    rows[c("counterpart", "worker")],
    if (!all(is.na(rows$library))) {
      list(native = !is.na(rows$library), library = rows$library)
    }
  ))
}

# For each version but the first, its figure for the function in every row.
other_versions <- function(rows, version, values) {
  key <- row_ids(
    first_match(rows$name), first_match(rows$library), rows$worker
  )
  lapply(seq_len(max(version)), function(number) {
    own <- which(version == number)
    # A function that a version lacks costs it nothing, if it has the measure.
    none <- 0 * values[[own[[1L]]]]
    found <- match(key, key[own], nomatch = length(own) + 1L)
    replace(c(values[own], none)[found], own, values[own])
  })
}

# The wholes and then the functions, with a row for each name of a pair.
comparison_rows <- function(change) {
  wholes <- take_rows(change$paths, tree_roots(change$paths))
  wholes$name[[1L]] <- whole_name
  wholes$counterpart <- rep(NA_character_, length(wholes$name))
  functions <- rank_changes(change$functions)
  is_pair <- functions$old.name != functions$new.name
  row <- rep(seq_along(is_pair), 1L + is_pair)
  functions <- take_rows(functions, row)
  is_second <- duplicated(row)
  functions$name <- functions$new.name
  functions$name[is_second] <- functions$old.name[is_second]
  functions$counterpart <- replace(functions$old.name, !is_pair[row], NA)
  functions$counterpart[is_second] <- functions$new.name[is_second]
  columns <- c(names(change_types), "counterpart")
  rows <- Map(c, wholes[columns], functions[columns])
  take_rows(rows, order(rows$worker, method = "radix"))
}

change_of <- function(rows) {
  rows$new.total - rows$old.total
}

# A change shows in every caller too, but is the largest share of the function
# that it is in. So each change is weighed by its share. Of near equals, the
# function whose own code changed comes first.
rank_changes <- function(rows) {
  change <- abs(change_of(rows))
  own <- abs(rows$new.self - rows$old.self)
  share <- change / pmax(rows$old.total, rows$new.total)
  weight <- share * (change + 0.02 * own)
  is_same <- rows$verdict == "same"
  take_rows(rows, order(is_same, -weight, method = "radix"))
}

# A path's change is its callees' if theirs come to this share of it.
explained_share <- 0.75

# The paths where changes start, largest first. A subtree that appeared or
# vanished is one change.
origin_paths <- function(paths) {
  rows <- which(paths$verdict != "same")
  rows <- rows[!is.na(paths$parent[rows])]
  changed <- keep_nodes(paths[c("parent", "old.total", "new.total")], rows)
  change <- change_of(changed)
  is_lone <- changed$old.total == 0 | changed$new.total == 0
  is_own <- !is_true(is_lone[changed$parent])
  below <- sum_groups(change * is_own, changed$parent, length(change))
  origins <- which(is_own & below / change < explained_share)
  rows[origins[order(-abs(change[origins]), method = "radix")]]
}

# `names` are the two versions'. Workers' rows have tables of their own.
change_lines <- function(change, names, n, unit, console) {
  paths <- change$paths
  origins <- origin_paths(paths)
  changed <- take_rows(change$functions, change$functions$verdict != "same")
  changed <- rank_changes(changed[names(change_types)])
  unlist(lapply(tree_roots(paths), function(root) {
    whole <- take_rows(paths, root)
    table <- function(title, rows, describe) {
      change_table(title, rows, describe, whole, names, n, unit, console)
    }
    own <- origins[paths$worker[origins] == whole$worker]
    functions <- take_rows(changed, changed$worker == whole$worker)
    if (whole$worker) {
      functions <- Map(c, whole[names(functions)], functions)
    }
    lines <- c(
      table("Functions", functions, function(rows, room) {
        marked_names(rows$name, rows$library, room, console, presence(rows))
      }),
      table("Call paths", take_rows(paths, own), function(rows, room) {
        path_labels(paths, own[seq_along(rows$name)], room, console)
      })
    )
    if (whole$worker) lines <- c("", workers_heading(console), lines[-1L])
    if (length(lines) == 0L && whole$verdict != "same") {
      lines <- c("", "No single function changed detectably.")
    }
    lines
  }))
}

presence <- function(rows) {
  marks <- c("", " (appeared)", " (vanished)")
  is_changed <- rows$verdict != "same"
  marks[1L + is_changed * ((rows$old.total == 0) + 2L * (rows$new.total == 0))]
}

change_table <- function(title, rows, describe, whole, names, n, unit,
                         console) {
  count <- length(rows$name)
  if (count == 0L) {
    return(NULL)
  }
  rows <- first_rows(rows, n)
  columns <- change_cells(rows, whole, unit)
  room <- max(console$width - 30L, console$width %/% 2L)
  # The versions' names may be those of other columns.
  optional <- c("alloc", "interval", "old", "new")
  titles <- c(old = "", new = "")
  titles[] <- clip_text(names, 10L, console)
  columns[names(titles)] <- Map(function(cells, title) {
    align_right(cells, max(text_width(c(cells, title))))
  }, columns[names(titles)], titles)
  columns <- fit_columns(columns, optional, room)
  names(columns) <- titles[names(columns)] %else% names(columns)
  figures <- join_columns(columns)
  room <- console$width - text_width(figures[[1L]]) - 2L
  c(
    "",
    paste0(
      c(paint(figures[[1L]], console$faint), figures[-1L]), "  ",
      c(
        paint(clip_text(title, room, console), console$bold),
        paint(describe(rows, room), console$hot, rows$verdict == "slower")
      )
    ),
    if (count > n) {
      more <- paste(console$cut, format_count(count - n), "more")
      paint(sprintf("%s: print(x, n = %d)", more, count), console$faint)
    }
  )
}

change_cells <- function(rows, whole, unit) {
  cells <- function(values, measure) {
    wholes <- unlist(whole[paste0(c("old.", "new."), measure)])
    format_measure(values, measure, max(wholes, 0, na.rm = TRUE), unit)
  }
  signed <- function(values, measure = "total") {
    text <- cells(abs(values), measure)
    paste0(ifelse(!nzchar(text), "", ifelse(values < 0, "-", "+")), text)
  }
  # Small vectors are estimated from samples, so a slight change is only noise.
  alloc <- rows$new.alloc - rows$old.alloc
  alloc[abs(alloc) < 0.25 * pmax(rows$old.alloc, rows$new.alloc)] <- 0
  alloc[abs(alloc) < 0.05 * max(whole$old.alloc, whole$new.alloc)] <- 0
  limit <- function(values) {
    sub("^[+-]<.*", "~0", sub(" .*", "", signed(values)))
  }
  columns <- list(
    old = cells(rows$old.total, "total"), new = cells(rows$new.total, "total"),
    change = signed(change_of(rows)),
    interval = paste(limit(rows$lower), "to", limit(rows$upper)),
    alloc = signed(alloc, "alloc")
  )
  columns[names(columns) != "alloc" | any(nzchar(columns$alloc))]
}

# Each row's path, with as many of its innermost callers as fit.
path_labels <- function(paths, rows, room, console) {
  arrow <- paste0(" ", console$calls, " ")
  cut <- paste0(console$cut, " ")
  vapply(rows, function(row) {
    name <- function(marks = "") {
      marked_names(paths$name[row], paths$library[row], room, console, marks)
    }
    label <- name(presence(take_rows(paths, row)))
    while (paths$depth[[row]] > 1L) {
      row <- paths$parent[[row]]
      longer <- paste0(name(), arrow, label)
      if (text_width(longer) + nchar(cut) * (paths$depth[[row]] > 1L) > room) {
        return(paste0(if (text_width(label) + nchar(cut) <= room) cut, label))
      }
      label <- longer
    }
    label
  }, "")
}
