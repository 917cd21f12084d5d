#' A faster summaryRprof()
#'
#' `summary_rprof()` takes the arguments of [utils::summaryRprof()] and returns
#' the same result, with the same names, row order, rounding and classes, except
#' where that function is wrong or fails.
#'
#' A `prof_tree` is summarised as a log would be: by its raw stacks, over all
#' its runs rather than per run, and without its workers. The clock is that of
#' its view.
#'
#' @section Differences from summaryRprof():
#' Where `summaryRprof()` is wrong or fails, this function does as follows.
#'
#' 1. A name with a space is one row, not two.
#' 2. In a line profile, such names are not merged or taken for places.
#' 3. A name with a line break does not make two samples.
#' 4. Appended runs each have their own interval, and a header is no sample.
#' 5. Appended runs each have their own file numbers.
#' 6. Appended runs each have their own settings, so no prefix, place or header
#'     is taken for a function.
#' 7. Appended runs work with `memory`, and no growth is counted from one to the
#'     next.
#' 8. Growth at the start of a chunk is not lost.
#' 9. A chunk of one sample is no error.
#' 10. `"tseries"` and `"stats"` do not stop after a chunk with an empty sample.
#' 11. In `"tseries"`, times after an empty sample are not early.
#' 12. `"tseries"` and `"stats"` work on a log with `#File` lines. Labels hold
#'     places unless `lines = "hide"`.
#' 13. With `diff = TRUE`, the first sample's growth is 0, not the heap's size.
#' 14. In `"tseries"`, `index = 1` is the outermost call, not the innermost.
#' 15. `exclude` takes names with or without quotes. A stack with nothing left
#'     is `<no location>`, not `NA` or an error.
#' 16. Reading does not stop at a chunk of `#File` lines.
#' 17. A blank line is neither an error nor a sample.
#' 18. A damaged or unfinished line is skipped with a warning, and makes no
#'     rows.
#' 19. Files that `basenames` would merge show enough of their paths to differ.
#' 20. Windows paths are shortened on every system, and `by.line` groups paths
#'     with a `#` by file.
#' 21. Times are rounded to 2 decimals (3 for an interval under 10 ms), and to
#'     more where the interval needs them, as 15 ms and 0.1 ms do.
#' 22. A file that is no log is an error, not a table of `NA`.
#'
#' Bytes that are not UTF-8 are shown as `<e9>`. In the result for `"stats"`,
#' control characters are escaped and the `call` attribute is the call to
#' `summary_rprof()`.
#'
#' @param filename A log, as for [prof_read()], or a `prof_tree`.
#' @param chunksize Has no effect.
#' @param memory `"none"` for times alone, `"both"` to add heap growth in MiB,
#'   `"tseries"` for a row of bytes for each sample, or `"stats"` for their
#'   means and maxima by label. It can be abbreviated.
#' @param lines `"hide"` for functions, `"show"` for source lines, or `"both"`.
#'   It can be abbreviated.
#' @param index How many calls make up a label in `"tseries"` and `"stats"`:
#'   the outermost if positive, the innermost if negative. `"tseries"` takes
#'   several.
#' @param diff Whether those two give the heap's growth rather than its size.
#' @param exclude Names of functions to leave out of labels.
#' @param basenames How many parts of each file's path to show; 0 is all.
#' @return For `memory = "none"` and `"both"`, a list of the data frames
#'   `by.self`, `by.total` and, for `lines = "show"`, `by.line`, and the numbers
#'   `sample.interval` and `sampling.time`. For `"tseries"`, a data frame. For
#'   `"stats"`, an object of class `by`.
#' @examples
#' log <- tempfile()
#' writeLines(c("sample.interval=20000", '"g" "f" ', '"g" "f" ', '"f" '), log)
#' summary_rprof(log)
#' @export
summary_rprof <- function(filename = "Rprof.out", chunksize = 5000,
                          memory = c("none", "both", "tseries", "stats"),
                          lines = c("hide", "show", "both"), index = 2,
                          diff = TRUE, exclude = NULL, basenames = 1) {
  memory <- match_choice(memory, c("none", "both", "tseries", "stats"))
  lines <- match_choice(lines, c("hide", "show", "both"))
  check_number(basenames, 0, Inf)
  is_series <- memory %in% c("tseries", "stats")
  if (is_series) {
    check_index(index, memory)
    check_flag(diff)
    check_names(exclude)
  }
  log <- if (inherits(filename, "prof_tree")) {
    profile_as_log(filename, is_series && diff)
  } else {
    read_logs(filename, name = "filename")
  }
  if (memory != "none" && !any(log$sections$memory)) {
    stop_not_logged("memory")
  }
  if (!is_series) {
    if (lines != "hide" && !any(log$sections$lines)) {
      stop_not_logged("line")
    }
    return(summarise_times(log, memory == "both", lines, basenames))
  }
  shown <- if (lines == "hide") "hide" else "both"
  series <- heap_series(log, diff)
  tokens <- log_tokens(series$log, shown, basenames, exclude)
  if (memory == "tseries") {
    series_table(series, tokens, index)
  } else if (index == 0) {
    series_table(series, tokens, c(1, -1))
  } else {
    series_statistics(series, tokens, index, sys.call())
  }
}

# As match.arg() does, with a classed error.
match_choice <- function(value, choices, name = deparse(substitute(value))) {
  if (is.null(value) || identical(value, choices)) {
    return(choices[[1L]])
  }
  choice <- if (is_string(value)) choices[pmatch(value, choices)]
  check_choice(choice, choices, name)
  choice
}

check_index <- function(index, memory) {
  if (!is.numeric(index) || length(index) == 0L || anyNA(index)) {
    stop_argument("index", "one or more numbers")
  }
  if (memory == "stats" && length(index) > 1L) {
    stop_argument("index", "one number when `memory` is \"stats\"")
  }
}

stop_not_logged <- function(what) {
  stop_proftree(
    "not_recorded",
    "The profile does not contain %s information; see %s.profiling in Rprof().",
    what, what
  )
}

# A profile in the form that read_logs() returns, with a section for each run.
profile_as_log <- function(x, closes_gaps) {
  check_profile(x, "filename")
  x$samples <- take_rows(x$samples, !is_worker_sample(x))
  if (closes_gaps) {
    x <- close_heap_gaps(x)
  }
  is_timed <- x$samples$duration > 0
  if (!x$view$real.time) {
    x$samples$duration <- x$samples$cpu
  }
  durations <- x$samples$duration[is_timed]
  # A window may have cut the first sample short.
  is_cut <- isTRUE(durations[1L] < durations[2L])
  interval <- if (is_from_log(x)) {
    unique(c(durations[2L][is_cut], durations))
  } else {
    mean(durations)
  }
  list(
    profile = x,
    sections = list(
      samples = rle(sample_column(x, "run"))$lengths,
      interval = if (any(is_timed)) interval else NA_real_,
      memory = !is.null(x$samples$alloc),
      lines = !all(is.na(x$frames$line))
    ),
    quoted = TRUE,
    is_timed = is_timed
  )
}

no_location <- "<no location>"

# What a summary counts. Each token has a `text`, and a `file` and `line` to
# sort it by; each frame may give a `name` token and a `place` token.
log_tokens <- function(log, lines, basenames, exclude = NULL) {
  x <- log$profile
  is_log <- is_from_log(x)
  names <- x$functions$name
  quoted <- if (log$quoted) sprintf("\"%s\"", names) else names
  is_shown <- lines != "show" & !(is_log & names == "<deep stack>") &
    (x$view$native | is.na(x$functions$library))
  if (!is.null(exclude)) {
    is_shown <- is_shown & !names %in% exclude & !quoted %in% exclude
  }
  name <- replace(first_match(quoted), !is_shown, NA)[x$frames$fun]
  place <- rep(NA_integer_, length(name))
  rows <- if (lines != "hide") which(!is.na(x$frames$line)) else integer()
  files <- c(if (length(rows)) short_paths(x$files$path, basenames), "NA")
  file <- x$frames$file[rows]
  file <- first_match(files)[replace(file, is.na(file), length(files))]
  id <- row_ids(file, x$frames$line[rows])
  place[rows] <- length(names) + id
  is_new <- !duplicated(id)
  file <- files[file[is_new]]
  line <- x$frames$line[rows[is_new]]
  list(
    text = c(quoted, sprintf("%s#%d", file, line), no_location),
    file = c(quoted, file, no_location),
    line = c(integer(length(names)), line, 0L),
    name = name,
    place = place,
    top.level = !is_log
  )
}

# The last `count` parts of each path, or more where two would look alike.
short_paths <- function(paths, count) {
  if (count < 1) {
    return(paths)
  }
  is_home <- startsWith(paths, "~")
  paths[is_home] <- path.expand(paths[is_home])
  paths <- gsub("[/\\\\]+", "/", paths)
  paths <- sub("^[.]/|(?<=.)/$", "", paths, perl = TRUE)
  # With more than one part, summaryRprof() shows the empty path as the root.
  paths[paths == "" & count >= 2] <- "/"
  short <- distinct <- unique(paths)
  is_open <- rep(TRUE, length(distinct))
  count <- min(trunc(count), 1000)
  while (any(is_open)) {
    pattern <- sprintf("(?s)^.*/((?:[^/]*/){%d}[^/]*)$", count - 1)
    short[is_open] <- sub(pattern, "\\1", distinct[is_open], perl = TRUE)
    is_open <- !is_sole(short)
    count <- count + 1
  }
  short[match(paths, distinct)]
}

summarise_times <- function(log, with_memory, lines, basenames) {
  tokens <- log_tokens(log, lines, basenames)
  ticks <- token_ticks(log, tokens, with_memory)
  interval <- log$sections$interval[[1L]]
  rows <- which(ticks$total > 0)
  text <- tokens$text[rows]
  self <- ticks$self[rows]
  total <- ticks$total[rows]
  busy <- which(self > 0)
  whole <- sum_as_original(self[busy] * ticks$seconds, text[busy])
  digits <- time_digits(log)
  columns <- list(
    self.time = round(self * ticks$seconds, digits),
    self.pct = round(100 * (self * ticks$seconds) / whole, 2L),
    total.time = round(total * ticks$seconds, digits),
    total.pct = round(100 * (total * ticks$seconds) / whole, 2L)
  )
  growth <- if (with_memory) round(ticks$growth[rows] / 2^20, 1L)
  sorted <- function(order) summary_table(columns, growth, text, order)
  rank <- tie_ranks(text, row_ids(first_match(total), first_match(self)))
  by_total <- sorted(order(-total, -self, rank))
  c(
    list(
      by.self = sorted(busy[order(-self[busy], -total[busy], rank[busy])]),
      by.total = by_total[c(3L, 4L, if (with_memory) 5L, 1L, 2L)]
    ),
    if (lines == "show") {
      file <- tokens$file[rows]
      file_rank <- match(file, sort(unique(file)))
      list(by.line = sorted(order(file_rank, tokens$line[rows])))
    },
    list(sample.interval = interval, sampling.time = sum(self) * ticks$seconds)
  )
}

# A sum's last bit decides how a percentage such as 3.125 is rounded. Where
# sum() has no extra precision, as on Apple's processors, that bit depends on
# the order, which for summaryRprof() is by name.
sum_as_original <- function(seconds, names) {
  has_extra_precision <- sum(c(1, .Machine$double.eps / 4, -1)) > 0
  sum(if (has_extra_precision) seconds else seconds[order(names)])
}

# Ranks each text within its group, as the locale sorts. That is slow, and far
# less so for text that is already in the order of its bytes.
tie_ranks <- function(text, group) {
  rows <- order(group, text, method = "radix")
  rank <- integer(length(text))
  rank[rows[order(group[rows], text[rows])]] <- seq_along(text)
  rank
}

# Each token's `self` and `total` in whole ticks, so that equal times tie
# exactly; the `seconds` in a tick; and each token's `growth` in bytes.
token_ticks <- function(log, tokens, with_memory) {
  totals <- .Call(C_token_totals, log$profile, tokens, with_memory)
  intervals <- unique(log$sections$interval)
  is_regular <- is_from_log(log$profile) && length(intervals) == 1L
  seconds <- if (is_regular && !is.na(intervals)) intervals else 1e-9
  list(
    self = round(totals$self / seconds),
    total = round(totals$total / seconds),
    seconds = seconds,
    growth = totals$alloc + (totals$cons %||% 0)
  )
}

# The fewest decimals, and at least 2, that can show one sample's time.
time_digits <- function(log) {
  intervals <- log$sections$interval
  if (!is_from_log(log$profile)) {
    intervals <- signif(intervals, 1L)
  }
  microseconds <- round(intervals * 1e6)
  2L + sum(vapply(10^(4:1), function(unit) {
    any(microseconds %% unit != 0, na.rm = TRUE)
  }, NA))
}

summary_table <- function(columns, growth, text, rows) {
  columns <- take_rows(columns, rows)
  if (!is.null(growth)) {
    # summaryRprof() makes this column a matrix, unless the log is empty.
    columns$mem.total <- if (length(rows) == 0L) {
      numeric()
    } else {
      matrix(growth[rows], dimnames = list(text[rows], NULL))
    }
  }
  row_names <- if (length(rows) > 0L) text[rows] else integer()
  structure(columns, row.names = row_names, class = "data.frame")
}
