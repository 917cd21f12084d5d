#' Read a comparison
#'
#' `print()` gives the verdict on the whole, then the functions that changed and
#' the call paths that the changes come from. `as.data.frame()` has the figures
#' for every function. [prof_compare()] says how verdicts are reached.
#'
#' @param x A comparison, from [prof_compare()] or [prof_diff()].
#' @param n The most rows in each list.
#' @inheritParams print.prof_tree
#' @param row.names,optional Ignored.
#' @param ... For `print()`, arguments for `format()`.
#' @return `format()` returns the lines that `print()` shows.
#'
#' `as.data.frame()` has a row named `<whole>` and then one for each function,
#' those that best explain the change first. With more than two versions, these
#' rows are there for each version but the first. Figures are seconds and bytes
#' per run.
#'
#' | Column | Meaning |
#' |---|---|
#' | `name` | The function |
#' | `version` | The version that is compared with the first |
#' | `old.time`, `new.time` | Its time with callees, named by version |
#' | `old.alloc`, `new.alloc` | Its allocation, likewise; `NA` if not recorded |
#' | `change` | The time in `version`, less the time in the first |
#' | `lower`, `upper` | The interval for `change` |
#' | `verdict` | `"faster"`, `"slower"` or `"same"` |
#' | `ratio` | The time in `version`, divided by the time in the first |
#' | `self.change` | The part of `change` that is not in callees |
#' | `counterpart` | The function that it is compared with, if not itself |
#' | `worker` | Whether the row is in workers' time; `<workers>` is all of it |
#'
#' Two functions that are compared with each other have a row each, with the
#' same figures. Native frames add the columns `native` and `library`.
#' @examples
#' x <- prof_compare(
#'   apply = apply(volcano, 1, sum), rowSums = rowSums(volcano),
#'   target.time = 0.2
#' )
#' print(x, n = 3)
#' subset(as.data.frame(x), verdict != "same", c(name, change, verdict))
#' @export
print.prof_comparison <- function(x, ...) {
  writeLines(format(x, ...))
  invisible(x)
}

#' @rdname print.prof_comparison
#' @export
format.prof_comparison <- function(x, n = 8, unit = "auto", width = NULL, ...) {
  check_comparison(x)
  check_print_dots(...)
  check_number(n, 1, Inf, whole = TRUE)
  check_unit(unit)
  console <- new_console(width)
  names <- clip_text(display_text(names(x$profiles)), 34L, console)
  pairs <- lapply(names[-1L], function(name) c(names[[1L]], name))
  verdicts <- unlist(Map(verdict_text, x$changes, pairs))
  details <- Map(function(change, pair) {
    lines <- change_lines(change, pair, n, unit, console)
    if (length(pairs) > 1L && length(lines) > 0L) {
      heading <- paste(pair[[2L]], "against", pair[[1L]])
      heading <- clip_text(heading, console$width, console)
      lines <- c("", paint(heading, console$bold), lines[-1L])
    }
    lines
  }, x$changes, pairs)
  lines <- c(
    paint(unlist(lapply(verdicts, wrap_prose, console)), console$bold),
    "", version_lines(x, names, console),
    unlist(details),
    note_lines(comparison_notes(x, names), console)
  )
  finish_lines(unname(lines), console)
}

verdict_text <- function(change, names) {
  verdict <- change$paths$verdict[[1L]]
  if (anyNA(change$ratio)) {
    return(sprintf(
      "%s against %s: %s, with too little time for a ratio.", names[[2L]],
      names[[1L]], sub("same", "no detectable change", verdict)
    ))
  }
  if (verdict == "same") {
    return(sprintf(
      "%s: no detectable change from %s%s, 95%% interval %s to %s.",
      names[[2L]], names[[1L]],
      if (all(change$functions$verdict == "same")) "" else " in the whole",
      format_percent(change$ratio[[2L]]), format_percent(change$ratio[[3L]])
    ))
  }
  ratio <- change$ratio
  times <- if (verdict == "slower") ratio else 1 / ratio[c(1L, 3L, 2L)]
  # Enough decimals to show that the interval leaves out 1.
  digits <- max(c(2, 0) - floor(log10(times[1:2] - 0:1)), 0)
  times <- format_fixed(times, min(digits, 6))
  sprintf(
    "%s is %s times %s than %s, 95%% interval %s to %s.",
    names[[2L]], times[[1L]], verdict, names[[1L]], times[[2L]], times[[3L]]
  )
}

format_percent <- function(ratio) {
  sprintf(if (abs(ratio - 1) < 0.1) "%+.1f%%" else "%+.0f%%", 100 * (ratio - 1))
}

# A row for each version, with its overall figures and its code.
version_lines <- function(x, names, console) {
  column <- function(name, format) {
    values <- vapply(x$overall, `[[`, 0, name)
    if (any(values > 0, na.rm = TRUE)) ifelse(is.na(values), "", format(values))
  }
  columns <- Filter(length, list(
    time = column("wall", format_time), CPU = column("cpu", format_time),
    GC = column("gc", format_time), alloc = column("alloc", format_bytes),
    runs = column("runs", format_count)
  ))
  labels <- vapply(x$profiles, `[[`, "", "label")
  labels[startsWith(names(labels), substr(labels, 1L, 27L))] <- ""
  names <- align_left(c("", clip_text(names, console$width %/% 3L, console)))
  room <- console$width - text_width(names[[1L]]) - 2L
  columns <- fit_columns(columns, c("GC", "CPU", "runs", "alloc"), room)
  lines <- paste0(names, "  ", join_columns(columns))
  labels <- display_text(gsub("\\s*\n\\s*", " ", labels))
  c(
    paint(lines[[1L]], console$faint),
    with_remarks(lines[-1L], labels, console$width, console)
  )
}

comparison_notes <- function(x, names) {
  field <- function(name) unlist(lapply(x$overall, `[[`, name))
  is_partial <- field("status") != "complete"
  is_log <- field("sampler") == "log"
  widened <- sprintf("Intervals are widened by %g%%", 100 * x$drift)
  c(
    if (!all(vapply(x$profiles, function(x) x$view$real.time, NA))) {
      "Changes are in CPU time: waiting is left out."
    },
    switch(x$design,
      rounds = sprintf(
        "From %s in random order. The intervals all hold together.",
        counted(x$rounds, "round")
      ),
      apart = paste(
        "These profiles were recorded apart, so drift in the machine's speed",
        "cannot be told from a change in the code.", widened, "for it.",
        "prof_compare() alternates runs, so that drift cancels."
      ),
      paste(
        "So few runs cannot show how much runs vary, or how the machine",
        "drifts.", widened, "for that. Use `times` of 5 or more."
      )
    ),
    if (length(x$shared) > 0L) {
      costs <- c(
        load = "time lost to other programs", collections = "collections"
      )
      sprintf(
        "Shared out among the versions, as luck: %s.",
        paste(costs[x$shared], collapse = ", and ")
      )
    },
    if (x$design == "few runs" && is.null(x$profiles[[1L]]$first)) {
      "These were first runs, with whatever loading and compiling they needed."
    },
    if (any(is_log)) {
      "A log counts as one run, and may leave out time spent waiting."
    },
    sprintf("The profile of %s is partial.", names[is_partial])
  )
}
