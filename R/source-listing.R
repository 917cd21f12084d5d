#' Print source code with the cost of each line
#'
#' `prof_source()` prints the hottest lines among their neighbours, with time,
#' waiting, garbage collection and memory beside each. The figures are those of
#' [prof_lines()], which also says how to get lines into a profile. A bar is
#' solid for a line's `self` time and shaded for the rest of its `total`. When
#' `sort` is not a time, bars show that measure.
#'
#' @inheritParams print.prof_tree
#' @param file A source file, by its path or the end of it. By default, every
#'   file that has one of the hottest lines.
#' @param n The number of hottest lines to show.
#' @param context The number of lines to show on each side of those. `Inf` shows
#'   whole files.
#' @param sort The measure that chooses the lines; see [prof_tables].
#' @return `x`, invisibly.
#' @examples
#' script <- tempfile(fileext = ".R")
#' writeLines(c(
#'   "out <- NULL",
#'   "for (i in 1:300) {",
#'   "  row <- data.frame(i = i)",
#'   "  out <- rbind(out, row)",
#'   "}"
#' ), script)
#' p <- prof_script(script, eval.frame = new.env())
#' prof_source(p)
#' prof_source(p, script, n = 1, context = 0)
#' @export
prof_source <- function(x, file = NULL, n = 15, context = 2, unit = "auto",
                        sort = "self", width = NULL) {
  info <- prof_info(x)
  check_number(n, 1, Inf, whole = TRUE)
  check_number(context, 0, Inf, whole = TRUE)
  check_unit(unit)
  console <- new_console(width)
  parts <- split_workers(x)
  tables <- lapply(parts, line_table)
  has_lines <- vapply(tables, function(lines) length(lines$line) > 0L, NA)
  if (!any(has_lines)) {
    inform_no_lines(x)
    return(invisible(x))
  }
  options <- list(
    files = if (is.null(file)) seq_along(x$files$path) else find_file(x, file),
    n = n, context = context, unit = unit, sort = sort
  )
  listings <- lapply(names(parts)[has_lines], function(part) {
    c(
      if (part == "workers") c("", workers_heading(console)),
      source_listing(parts[[part]], tables[[part]], options, console)
    )
  })
  header <- header_lines(
    x$label, header_figures(x, info), profile_notes(x, info), console
  )
  writeLines(finish_lines(c(header, unlist(listings)), console))
  invisible(x)
}

# `lines` is the line_table() of `x`, which is a part from split_workers().
source_listing <- function(x, lines, options, console) {
  wholes <- whole_measures(x)
  check_sort(options$sort, wholes)
  unplaced <- wholes[["total"]] - sum(lines$self)
  lines <- take_rows(lines, lines$file %in% options$files)
  if (length(lines$line) == 0L) {
    return(c("", "No sample was in this file."))
  }
  ranked <- order(-lines[[options$sort]], -lines$total, method = "radix")
  hottest <- ranked[seq_len(min(options$n, length(ranked)))]
  by_file <- split(hottest, first_match(lines$file[hottest]))
  blocks <- lapply(by_file, listed_lines, x, lines, options$context, console)
  listed <- do.call(Map, c(list(c), unname(blocks)))
  figures <- listing_figures(x, lines, listed$row, wholes, options, console)
  number <- align_right(ifelse(is.na(listed$line), console$cut, listed$line))
  room <- console$width - text_width(figures[[1L]]) - nchar(number[[1L]]) - 3L
  is_context <- is.na(listed$row)
  number <- link_places(number, x, listed$file, listed$line)
  body <- paste0(
    figures[-(1:2)], " ", paint(number, console$faint), "  ",
    paint(clip_text(listed$code, room, console), console$faint, is_context)
  )
  starts <- which(!duplicated(listed$file))
  titles <- file_titles(x, listed$file[starts], console)
  sections <- Map(c, "", titles, list(paint(figures[1:2], console$faint)))
  sections <- Map(c, sections, split(body, first_match(listed$file)))
  c(
    unlist(sections, use.names = FALSE),
    listing_footer(lines, listed, unplaced, wholes, console)
  )
}

# One file's part of the listing, as columns: `file`, `line` (NA marks a gap),
# `code`, and `row` in `lines` (NA where nothing was measured).
listed_lines <- function(hottest, x, lines, context, console) {
  file <- lines$file[[hottest[[1L]]]]
  size <- length(x$files$text[[file]])
  if (anyNA(lines$source[hottest])) {
    row <- hottest[order(lines$line[hottest])]
    code <- sprintf("(no source; in %s)", display_text(lines$fun[row]))
    return(list(
      file = lines$file[row], line = lines$line[row], code = code, row = row
    ))
  }
  centre <- lines$line[hottest]
  opens <- tabulate(pmax(centre - context, 1), size)
  closes <- tabulate(pmin(centre + context, size) + 1, size)
  is_shown <- cumsum(opens - closes) > 0L
  # A gap's mark would take as much room as its only line.
  if (context > 0) {
    is_shown <- is_shown | (c(TRUE, is_shown[-size]) & c(is_shown[-1L], TRUE))
  }
  line <- which(is_shown | c(TRUE, is_shown[-size]))
  line[!is_shown[line]] <- NA
  here <- which(lines$file == file)
  list(
    file = rep(file, length(line)),
    line = line,
    code = unindent(display_code(x$files$text[[file]][line])),
    row = here[match(line, lines$line[here])]
  )
}

unindent <- function(code) {
  start <- regexpr("[^ ]", code)
  substring(code, if (any(start > 0L)) min(start[start > 0L]) else 1L)
}

# Two lines of titles, then the figures and the bar for each `row` of `lines`.
listing_figures <- function(x, lines, row, wholes, options, console) {
  measures <- shown_measures(x, wholes, options$sort, with_gc = TRUE)
  shown <- take_rows(lines[measures], row)
  if (options$sort != "total" && identical(shown$total, shown$self)) {
    shown$total <- NULL
  }
  columns <- measure_cells(shown, wholes, options$sort, options$unit)
  # With each unit written once, under its title, there is room for the code.
  columns <- lapply(columns, function(cells) {
    example <- cells[[which.max(nchar(cells))]]
    c(sub("^[^ ]* ?", "", example), without_unit(cells))
  })
  bar_room <- min(console$width %/% 10L, 16L)
  optional <- setdiff(c("", "total", "gc", "wait", "alloc"), options$sort)
  room <- max(console$width - bar_room - 34L, console$width %/% 3L)
  is_time <- options$sort %in% c("self", "total")
  bars <- draw_bars(
    lines[[if (is_time) "self" else options$sort]][row],
    lines[[if (is_time) "total" else options$sort]][row], bar_room, console
  )
  figures <- join_columns(fit_columns(columns, optional, room))
  paste(figures, align_left(c("", "", bars), bar_room))
}

# Bars that are solid up to `part` and shaded on to `whole`.
draw_bars <- function(part, whole, room, console) {
  cells <- function(values) {
    cells <- round(room * values / max(whole, 0, na.rm = TRUE))
    ifelse(is.finite(cells), pmax(cells, 0), 0)
  }
  solid <- strrep(console$solid, cells(part))
  shade <- strrep(console$shade, pmax(cells(whole) - cells(part), 0))
  paste0(paint(solid, console$hot), paint(shade, console$faint))
}

file_titles <- function(x, file, console) {
  title <- display_text(x$files$path[file])
  is_short <- !nzchar(title) | nchar(title, "width") > console$width
  title[is_short] <- brief_paths(x, file[is_short])
  title <- paint(clip_text(title, console$width, console), console$bold)
  link_places(title, x, file, rep(1L, length(file)))
}

listing_footer <- function(lines, listed, unplaced, wholes, console) {
  whole <- wholes[["total"]]
  hidden <- setdiff(seq_along(lines$line), listed$row)
  share <- format_share(sum(lines$self[hidden]), whole)
  notes <- c(
    if (length(hidden) > 0L) {
      sprintf(
        "Not shown: %s%s. Raise n to see more.",
        counted(length(hidden), "sampled line"),
        if (nzchar(share)) sprintf(", with %s of the time", share) else ""
      )
    },
    if (anyNA(listed$line)) "context = Inf shows whole files.",
    if (isTRUE(unplaced > notable_share * whole)) {
      paste(format_share(unplaced, whole), "of the time has no line.")
    }
  )
  note_lines(list(notes), console)
}
