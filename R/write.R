#' Save a profile for another tool
#'
#' `prof_write()` saves a profile as a web page, or in a format that another
#' profile viewer reads. If the write fails, a file that was already there is
#' left as it was. To keep the profile itself, use [saveRDS()].
#'
#' @section Formats:
#' | `format` | File name | Opens in | Holds |
#' |---|---|---|---|
#' | `"html"` | `.html`, `.htm` | a browser, offline | the viewer |
#' | `"speedscope"` | `.speedscope.json` | speedscope | all runs |
#' | `"chrome"` | `.trace.json` | Perfetto, Chrome's DevTools | all runs |
#' | `"rprof"` | `.Rprof`, `.out` | [summaryRprof()], profvis | all runs |
#' | `"pprof"` | `.pprof`, `.pb.gz` | pprof | one run |
#' | `"folded"` | `.folded`, `.collapsed` | `flamegraph.pl` | one run |
#' | `"callgrind"` | `.callgrind`, `callgrind.out.*` | KCachegrind | one run |
#' | `"dot"` | `.dot`, `.gv` | Graphviz | one run |
#'
#' The formats that hold all runs keep the samples in time order, so their times
#' are those of [as.data.frame.prof_tree()] multiplied by the number of runs.
#' The others have the same figures per run as the tables, in nanoseconds.
#'
#' Exports have the profile's clock and folding (see [update.prof_tree()]), but
#' are never inverted, which their readers do for themselves. Time outside any
#' function is `<top level>`, a native function is `name [library]`, and control
#' characters in names are escaped.
#'
#' * **pprof** and **callgrind** also have source lines, and CPU time, waiting
#'   and allocation where recorded. Like **dot**, the call graph, they keep
#'   recursion. Callgrind's call counts are all 1: sampling does not count
#'   calls. It leaves out calls to a function that is already on the stack,
#'   which its readers would count twice.
#' * **folded** has no way to escape, so `;` in a name becomes `:`, and the
#'   space before a number at the end of a name becomes `_`.
#' * **rprof** has the raw stacks, with lines, collections and heap levels where
#'   recorded. A log has one interval, so samples of unequal length are
#'   resampled: the time of the whole, and of every unfolded call path, is right
#'   to within one interval. `summaryRprof()` cannot read a space in a name, so
#'   names such as `<top_level>` and `function_(a.R:3)` have none. Where samples
#'   were filtered out, the heap levels leave out what those allocated.
#'
#' @section Workers:
#' Workers' time is never part of the main process's. It has a profile per
#' worker in speedscope, a process per worker in a Chrome trace, the measures
#' `workers` and `workers_alloc` in pprof and callgrind, a cluster in dot, and
#' the root `<workers>` beside `<top level>` in folded stacks. An Rprof log
#' cannot keep it apart and leaves it out, with a message;
#' `prof_focus(x, "<workers>")` gives a profile of the workers alone.
#'
#' @param x A profile. For `"html"`, a comparison also works.
#' @param file The path to write.
#' @param format One of the formats below, or `NULL` to go by the file's name.
#' @return `file`, invisibly.
#' @examples
#' p <- prof_tree(lm(mpg ~ ., mtcars), target.time = 0.2)
#' log <- prof_write(p, tempfile(fileext = ".Rprof"))
#' head(summaryRprof(log)$by.total)
#'
#' stacks <- prof_write(p, tempfile(), "folded")
#' head(readLines(stacks), 3)
#' unlink(c(log, stacks))
#' @export
prof_write <- function(x, file, format = NULL) {
  check_string(file)
  format <- format %||% format_of_file(file)
  check_choice(format, names(format_patterns))
  if (!inherits(x, "prof_comparison")) {
    check_profile(x)
  } else if (format != "html") {
    stop_argument("format", "\"html\" for a comparison")
  }
  writer <- switch(format,
    html = write_html,
    speedscope = write_speedscope,
    pprof = write_pprof,
    folded = write_folded,
    callgrind = write_callgrind,
    chrome = write_chrome,
    dot = write_dot,
    rprof = write_rprof
  )
  replace_file(file, function(path) writer(x, path))
  invisible(file)
}

# The first pattern that a file's name matches decides.
format_patterns <- c(
  html = "\\.html?$",
  speedscope = "(^|\\.)speedscope(\\.json)?$",
  pprof = "\\.(pprof|pprof\\.gz|pb\\.gz)$",
  folded = "\\.(folded|collapsed)$",
  callgrind = "\\.callgrind(\\.out)?$|^callgrind\\.out(\\.[0-9]+)?$",
  chrome = "(^|\\.)trace\\.json$",
  dot = "\\.(dot|gv)$",
  rprof = "\\.(rprof|out)$"
)

format_of_file <- function(file) {
  matches <- vapply(
    format_patterns, grepl, NA, basename(file),
    ignore.case = TRUE, useBytes = TRUE
  )
  if (!any(matches)) {
    stop_proftree(
      "argument", "The name %s does not settle the format. Set `format` to %s.",
      quote_text(basename(file)),
      paste("one of", toString(quote_text(names(format_patterns))))
    )
  }
  names(which(matches))[[1L]]
}

# `write(path)` appends to an empty draft beside `file`, which then takes its
# place. Truncating the draft would make ext4 wait for the disk.
replace_file <- function(file, write) {
  target <- writable_path(file)
  draft <- tempfile(".proftree", dirname(target))
  on.exit(unlink(draft, expand = FALSE))
  give_up <- function(condition) {
    if (!inherits(condition, c("proftree_error", "proftree_warning"))) {
      stop_writing(file, encodeString(conditionMessage(condition)))
    }
  }
  withCallingHandlers(
    {
      file.create(draft)
      if (file.exists(target)) {
        Sys.chmod(draft, file.mode(target), use_umask = FALSE)
      }
      write(draft)
      file.rename(draft, target)
    },
    error = give_up,
    # R only warns when it cannot create, fill or rename a file.
    warning = give_up
  )
}

# `parts` is a list of raw vectors.
write_gzip <- function(path, parts) {
  connection <- gzfile(path, "ab", compression = 1L)
  tryCatch(lapply(parts, writeBin, connection), finally = close(connection))
  # R does not report a failure to write the end, which is the data's size.
  written <- readBin(path, raw(), file.size(path))
  size <- writeBin(sum(lengths(parts)), raw(), endian = "little")
  if (!identical(utils::tail(written, 4L), size)) {
    stop("Its end is missing. Is the disk full?", call. = FALSE)
  }
}

# Where `file` leads, if a new file can go there.
writable_path <- function(file) {
  if (!dir.exists(dirname(file))) {
    stop_writing(file, "Its folder does not exist.")
  }
  target <- full_path(file)
  if (grepl("/$", file, useBytes = TRUE) || .Call(C_is_special_file, target)) {
    stop_writing(file, "It is not an ordinary file.")
  }
  if (!file.exists(target)) {
    return(target)
  }
  if (file.access(target, 2L) != 0L) {
    stop_writing(file, "It is read-only.")
  }
  normalizePath(target)
}

stop_writing <- function(file, reason) {
  stop_proftree("file", "Cannot write %s. %s", quote_text(file), reason)
}
