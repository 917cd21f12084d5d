#' Keep or drop samples
#'
#' `prof_filter()` keeps the samples that meet every condition given, with their
#' whole stacks. Times stay per run.
#'
#' @param x A profile.
#' @param keep,drop Function names. A sample is kept if any of `keep` is on its
#'   stack, and dropped if any of `drop` is. Where no function has the very
#'   name, `"lm"` also stands for `stats::lm` and for `lm (a.R:3)`.
#' @param time A window `c(from, to)`, in seconds on the clock of
#'   [prof_samples()]. A sample that spans an edge keeps its share.
#' @param run Run numbers, or `"first"` for the first evaluation, which is kept
#'   apart when it served as the warm-up.
#' @return A `prof_tree`.
#' @seealso [prof_focus()] also removes the callers.
#' @examples
#' p <- prof_tree(lm(mpg ~ ., mtcars), target.time = 0.2)
#' prof_filter(p, drop = "<GC>")
#' prof_filter(p, time = c(0, 0.1))
#' prof_filter(p, run = "first")
#' @export
prof_filter <- function(x, keep = NULL, drop = NULL, time = NULL, run = NULL) {
  check_profile(x)
  check_names(keep)
  check_names(drop)
  if (!is.null(time) && !is_window(time)) {
    stop_argument("time", "two numbers, `c(from, to)`, in order")
  }
  if (!is.null(run)) {
    x <- keep_runs(x, run)
  }
  if (!is.null(time)) {
    x <- keep_window(x, time[[1L]], time[[2L]])
  }
  if (!is.null(keep) || !is.null(drop)) {
    x <- keep_functions(x, full_names(x, keep), full_names(x, drop))
  }
  x
}

check_names <- function(value, name = deparse(substitute(value))) {
  if (!is.null(value) && (!is.character(value) || anyNA(value))) {
    stop_argument(name, "function names")
  }
}

is_window <- function(time) {
  is.numeric(time) && length(time) == 2L && isTRUE(time[[1L]] <= time[[2L]])
}

keep_samples <- function(x, is_kept) {
  if (!isTRUE(all(is_kept))) {
    x$samples <- take_rows(x$samples, which(is_kept))
  }
  # These were measured for the whole and cannot be shared out.
  x$info[c("first.run", "cpu", "thread.cpu", "child.cpu")] <- NA_real_
  compact_stacks(x)
}

# Applies the same change to the warm-up run.
with_first <- function(x, change, ...) {
  if (!is.null(x$first)) {
    x$first <- change(first_run(x), ...)
  }
  x
}

first_run <- function(x) {
  first <- x$first
  check_profile(first, "x$first")
  first$view <- replace(x$view, "rooted", first$view$rooted)
  first
}

keep_runs <- function(x, run) {
  if (identical(run, "first")) {
    if (!is.null(x$first)) {
      return(first_run(x))
    }
    run <- 1L
  }
  if (!is.numeric(run) || !length(run) ||
        !isTRUE(all(run >= 1 & run <= x$info$runs & run == trunc(run)))) {
    stop_argument("run", sprintf(
      "\"first\", or run numbers from 1 to %s", format_count(x$info$runs)
    ))
  }
  run <- sort(unique(run))
  x$samples$run <- match(sample_column(x, "run"), run)
  x$info$runs <- as.double(length(run))
  keep_samples(x, !is.na(x$samples$run))
}

keep_window <- function(x, from, to) {
  rows <- which(x$samples$time >= from)
  rows <- rows[x$samples$time[rows] - x$samples$duration[rows] < to]
  x$samples <- take_rows(x$samples, rows)
  # Only the samples at the window's edges need cutting.
  time <- x$samples$time
  duration <- x$samples$duration
  edges <- which(duration > 0 & (time > to | time - duration < from))
  cut <- take_rows(x$samples, edges)
  end <- pmin(cut$time, to)
  inside <- end - pmax(cut$time - cut$duration, from)
  share <- inside / cut$duration
  # Rounding must neither shave a whole sample nor keep a sliver of the next.
  share[inside < 1e-9] <- 0
  share[inside > cut$duration - 1e-9] <- 1
  for (name in intersect(c("duration", sample_amounts), names(cut))) {
    x$samples[[name]][edges] <- cut[[name]] * share
  }
  x$samples$time[edges] <- end
  keep_samples(x, replace(!logical(length(rows)), edges, share > 0))
}

# Adds, for each of `names` that no function has, the longer names that it is
# part of: `stats::lm` for `lm`, or `helper (a.R:3)` for `helper`.
full_names <- function(x, names) {
  absent <- setdiff(names, x$functions$name)
  if (length(absent) == 0L) {
    return(names)
  }
  all <- x$functions$name
  short <- sub("^[[:alnum:].]+:::?", "", without_place(all), perl = TRUE)
  marked <- mark_native(all, x$functions$library)
  unique(c(names, all[short %in% absent | marked %in% absent]))
}

# Whether each stack holds one of these functions; stack `i` is at `i + 1`. A
# name counts whether the view folds it or, as for `<compile>`, makes it.
has_function <- function(x, names) {
  found <- is_in_call(x, names)
  if (compile_name %in% names) {
    found <- found | shows_function(x, compile_name)
  }
  if (top_level_name %in% names) {
    found <- found | is.na(.Call(C_shown_functions, x))
  }
  found
}

keep_functions <- function(x, keep, drop) {
  is_kept <- if (is.null(keep)) TRUE else has_function(x, keep)
  if (!is.null(drop)) {
    is_kept <- is_kept & !has_function(x, drop)
  }
  x <- keep_samples(x, is_kept[x$samples$stack + 1L])
  with_first(x, keep_functions, keep, drop)
}
