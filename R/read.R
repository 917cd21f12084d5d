#' Read Rprof logs
#'
#' `prof_read()` turns what [utils::Rprof()] wrote into a profile. It reads logs
#' from any version of R and any platform, with or without memory, GC and line
#' data, and logs that several calls appended to.
#'
#' Each log counts as one run, so the times for several logs are their mean. A
#' log has one clock and does not say which, so `cpu` and `wait` are `NA`. It
#' has only heap levels, so `alloc` and `release` are lower bounds.
#'
#' A damaged line is skipped, with one warning that gives the count and the
#' first line number. So is a last line with no line end, because R may have
#' stopped anywhere in it. A stack that R cut short is kept under
#' `<deep stack>`. Bytes that are not UTF-8 are shown as `<e9>`. A compressed
#' file that is cut off or damaged is an error.
#'
#' For a log with lines, the R files that it names give the source text and the
#' functions' own names. A file that changed after the log was written is not
#' used; only for a connection that is not to a file can that not be known.
#'
#' @section Limits:
#' A log is refused if it has a line of more than 8 MiB, a stack of more than
#' 100,000 frames, or more than 2 million different function names or paths.
#' Source text is left out for a file of more than 4 MiB, and after the first
#' 16 MiB in all.
#'
#' @param file One or more paths, or a connection. A file may be compressed with
#'   gzip, bzip2 or xz. An open connection is read from where it is and left
#'   open; any other is opened and closed. One that is open in text mode hides
#'   a missing last line end.
#' @inheritParams update.prof_tree
#' @param verbose Whether a long read shows a progress bar.
#' @return A `prof_tree`.
#' @examples
#' log <- tempfile()
#' writeLines(c("sample.interval=20000", '"g" "f" ', '"g" "f" ', '"f" '), log)
#' p <- prof_read(log)
#' prof_functions(p)[c("name", "total", "self")]
#' @export
prof_read <- function(file = "Rprof.out", collapse.recursion = TRUE,
                      simplify = TRUE, verbose = interactive()) {
  check_flag(collapse.recursion)
  check_flag(simplify)
  check_flag(verbose)
  log <- read_logs(file, verbose)
  written <- min(as.double(suppressWarnings(file.mtime(log$labels))))
  x <- attach_sources(restore_spaces(log$profile), NULL, written)
  x$view$collapse.recursion <- collapse.recursion
  x$view$simplify <- simplify
  x
}

# The `profile`, with names as R logged them; its `sections`: for each header,
# the settings and the number of samples under it; whether names were `quoted`;
# and the `labels`: the paths, or the connection's description.
read_logs <- function(file, verbose = FALSE, name = "file") {
  is_connection <- inherits(file, "connection")
  if (!is_connection && (!is.character(file) || !length(file) || anyNA(file))) {
    stop_argument(name, "one or more paths, or a connection")
  }
  sources <- if (is_connection) list(file) else as.list(unname(file))
  labels <- if (is_connection) summary(file)$description else unname(file)
  reader <- .Call(C_reader_new)
  on.exit(.Call(C_reader_free, reader))
  reports <- Map(read_source, sources, labels, MoreArgs = list(reader, verbose))
  skipped <- warn_damage(reports, labels)
  log <- .Call(C_reader_result, reader)
  samples <- c(log$timing, log$memory)
  if (length(reports) > 1L) {
    ends <- vapply(reports, `[[`, 0, "samples")
    samples$run <- rep(seq_along(ends), diff(c(0, ends)))
  }
  info <- list(
    runs = as.double(length(reports)),
    has.gc = any(log$sections$gc),
    memory = if (is.null(log$memory)) NA_character_ else "lower bound",
    skipped = skipped
  )
  label <- if (length(labels) > 1L) {
    paste(length(labels), "logs")
  } else {
    basename(enc2native(labels))
  }
  x <- new_profile(enc2utf8(label), log$tables, samples, info)
  list(
    # Spelling out a byte can make two names the same.
    profile = if (all(validUTF8(log$tables$names))) x else compact_profile(x),
    sections = log$sections,
    labels = labels,
    quoted = any(vapply(reports, `[[`, NA, "quoted"))
  )
}

read_source <- function(source, label, reader, verbose) {
  if (is.character(source)) {
    check_file(source)
    # A full path, since file() gives names such as "stdin" another meaning.
    source <- full_path(source)
  }
  withCallingHandlers(
    {
      if (is.character(source)) {
        feed_path(reader, source, verbose)
      } else if (isOpen(source)) {
        feed_connection(reader, source, verbose)
      } else {
        feed_unopened(reader, source, verbose)
      }
      .Call(C_reader_end, reader)
    },
    error = function(condition) stop_reading(condition, label),
    # R only warns when it cannot open or decompress a file.
    warning = function(condition) stop_reading(condition, label)
  )
}

stop_reading <- function(condition, label) {
  is_ours <- inherits(condition, "proftree_error")
  stop_proftree(
    if (is_ours) sub("proftree_error_", "", class(condition)[[1L]]) else "file",
    "Cannot read %s. %s", quote_text(label),
    display_text(conditionMessage(condition))
  )
}

# Returns the number of lines skipped.
warn_damage <- function(reports, labels) {
  damaged <- vapply(reports, `[[`, 0, "damaged")
  if (any(damaged > 0)) {
    index <- which(damaged > 0)[[1L]]
    report <- reports[[index]]
    is_only_end <- report$unfinished && report$damaged == 1
    warn_proftree(
      "damaged", "Skipped %s damaged line%s line %.0f of %s%s.",
      format_count(sum(damaged)),
      if (sum(damaged) > 1) "s; the first is" else ":",
      report$first, quote_text(labels[[index]]),
      if (is_only_end) ", which has no line end and may be cut short" else ""
    )
  }
  sum(damaged)
}
