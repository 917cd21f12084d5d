#' The hottest functions, lines and allocators
#'
#' `summary()` gives flat lists where [print()][print.prof_tree] gives a tree,
#' so a function that is called from many places counts once, with all its time.
#'
#' @inheritParams print.prof_tree
#' @param object A profile.
#' @param x A summary.
#' @param n The number of rows in each list.
#' @param ... For `print()`, arguments for `format()`.
#' @return A list of class `summary.prof_tree`, with these data frames:
#'
#' * `info`: [prof_info()].
#' * `functions` and `lines`: the first rows of [prof_functions()] and
#'   [prof_lines()], which have the most self time.
#' * `allocators`: the functions that allocated most, by `name`. Here `alloc`
#'   leaves out what their callees allocated, and `caller` is the function that
#'   called them for most of it.
#'
#' The last three are for the profiled process. With workers, `workers` is a
#' list of the same three, in worker-seconds.
#' @examples
#' p <- prof_tree(glm(am ~ wt, binomial, mtcars), target.time = 0.2)
#' summary(p)
#' summary(p, n = 3)$functions
#' @export
summary.prof_tree <- function(object, n = 6, ...) {
  check_profile(object)
  check_number(n, 1, Inf, whole = TRUE)
  check_print_dots(...)
  info <- info_table(object)
  parts <- split_workers(object)
  structure(
    c(
      list(
        info = info, label = object$label,
        figures = header_figures(object, info),
        notes = profile_notes(object, info)
      ),
      summarise_part(parts$main, n),
      if (!is.null(parts$workers)) {
        list(workers = summarise_part(parts$workers, n))
      }
    ),
    class = "summary.prof_tree"
  )
}

# `x` is a part from split_workers().
summarise_part <- function(x, n) {
  hottest <- function(table) {
    first_rows(table, min(n, sum(table$self > 0, na.rm = TRUE)))
  }
  lines <- hottest(line_table(x))
  # All that printing needs to name these lines and link to them.
  places <- list(files = list(path = x$files$path), file = lines$file)
  lines$file <- x$files$path[lines$file]
  list(
    functions = new_table(hottest(function_table(x))),
    lines = new_table(lines),
    allocators = new_table(allocator_table(x, n)),
    wholes = whole_measures(x),
    places = places
  )
}

# The `n` functions that allocated most themselves.
allocator_table <- function(x, n) {
  x$samples$alloc <- sample_column(x, "alloc")
  kept <- c("stack", "time", "duration", "alloc")
  x$samples <- take_rows(x$samples[kept], which(x$samples$alloc > 0))
  tree <- call_tree(x, real.time = TRUE, columns = NULL, stacks = TRUE)
  by_node <- sum_by(x$samples$alloc, sample_rows(x, tree))
  node <- by_node$key
  # A collection only interrupts the function that is allocating.
  is_gc <- tree_names(tree, node) == "<GC>" & !is.na(tree$parent[node])
  node[is_gc] <- tree$parent[node[is_gc]]
  top <- first_rows(sum_by(by_node$sum, tree$fun[node]), n)
  place <- match(tree$fun[node], top$key)
  is_top <- !is.na(place)
  caller <- tree$fun[tree$parent[node[is_top]]]
  call <- first_match(row_ids(place[is_top], first_match(caller)))
  call <- sum_by(by_node$sum[is_top], call)$key
  caller <- caller[call][match(seq_along(top$key), place[is_top][call])]
  c(
    list(
      name = caller_names(x, top$key), alloc = top$sum / x$info$runs,
      caller = function_names(x, caller)
    ),
    native_columns(x, top$key)
  )
}

#' @rdname summary.prof_tree
#' @export
print.summary.prof_tree <- function(x, ...) {
  writeLines(format(x, ...))
  invisible(x)
}

#' @rdname summary.prof_tree
#' @export
format.summary.prof_tree <- function(x, unit = "auto", width = NULL, ...) {
  check_print_dots(...)
  check_unit(unit)
  console <- new_console(width)
  has_lines <- NROW(x$lines) + NROW(x$workers$lines) > 0L
  notes <- c(
    special_notes(x$functions$name, x$workers$functions$name),
    if (!has_lines && x$info$samples > 0L) {
      "There are no source lines: prof_lines(x) says how to get them."
    }
  )
  lines <- c(
    header_lines(x$label, x$figures, x$notes, console),
    summary_tables(x, x$info, unit, console),
    if (!is.null(x$workers)) {
      c(
        "", workers_heading(console),
        summary_tables(x$workers, x$info, unit, console)
      )
    },
    note_lines(notes, console)
  )
  finish_lines(lines, console)
}

summary_tables <- function(part, info, unit, console) {
  table <- function(title, rows, measures, describe) {
    if (nrow(rows) == 0L) {
      return(NULL)
    }
    columns <- measure_cells(rows[measures], part$wholes, measures[[1L]], unit)
    figures <- join_columns(fit_columns(columns, "total", console$width %/% 2L))
    room <- console$width - nchar(figures[[1L]]) - 2L
    title <- paint(clip_text(title, room, console), console$bold)
    c("", paste0(
      c(paint(figures[[1L]], console$faint), figures[-1L]), "  ",
      c(title, describe(rows, room))
    ))
  }
  name <- function(rows, room) {
    marked_names(rows$name, rows[["library"]] %||% NA, room, console)
  }
  is_bound <- info$memory %in% "lower bound"
  c(
    table("Functions", part$functions, c("self", "total"), name),
    table("Lines", part$lines, c("self", "total"), function(rows, room) {
      describe_lines(rows, part$places, room, console)
    }),
    table(
      paste0("Allocators", if (is_bound) " (lower bound)"), part$allocators,
      "alloc", function(rows, room) {
        from <- paste("mostly from", display_text(rows$caller))
        from[is.na(rows$caller)] <- ""
        with_remarks(name(rows, room), from, room, console)
      }
    )
  )
}

describe_lines <- function(lines, places, room, console) {
  file <- places$file
  place <- place_text(places, file, lines$line, max(room %/% 2L, 8L), console)
  place <- link_places(paint(place, console$place), places, file, lines$line)
  code <- ifelse(is.na(lines$source), paste("in", lines$fun), lines$source)
  with_remarks(place, trimws(display_code(code)), room, console)
}
