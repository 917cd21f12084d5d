write_rprof <- function(x, path) {
  length <- without_workers(x, sample_lengths(x))
  interval <- log_interval(length)
  lines <- resample(x, length * (1e6 / interval))
  heap <- heap_columns(close_heap_gaps(x)$samples, lines)
  has_lines <- length(x$files$path) > 0L
  append_rows(
    path,
    paste0(
      "", if (length(heap)) "memory profiling: ",
      if (x$info$has.gc) "GC profiling: ", if (has_lines) "line profiling: "
    ),
    "sample.interval=", interval, "\n"
  )
  paths <- escape_controls(x$files$path)
  append_rows(path, "#File ", seq_along(paths), ": ", paths, "\n")
  stacks <- log_stacks(x, x$samples$stack[lines])
  do.call(append_rows, c(path, heap, list(stacks, "\n")))
}

# Every reader of a log would add the workers' time to the main process's.
without_workers <- function(x, length) {
  roots <- workers_stacks(x)
  is_worker <- if (length(roots) > 0L) {
    c(FALSE, is_in_stacks(x, roots))[x$samples$stack + 1L]
  }
  if (!any(is_worker) || all(is_worker)) {
    return(length)
  }
  inform_proftree("workers", paste(
    "An Rprof log holds one process, so the workers are left out.",
    "To write them, use prof_focus(x, \"<workers>\")."
  ))
  replace(length, is_worker, 0)
}

# In whole microseconds: the samples' own length if they share one. Otherwise a
# round number near the usual length, but a short profile gets at least 1,000
# lines, and long waits cannot make more than 10 a sample beyond 100,000.
log_interval <- function(length) {
  length <- positive_values(length)
  if (length(length) == 0L) {
    return(1000)
  }
  extremes <- c(min(length), max(length)) * 1e6
  shared <- round(extremes[[1L]])
  if (shared >= 1 && max(abs(extremes - shared)) < 1e-3) {
    return(shared)
  }
  usual <- 1e6 * min(stats::median(length), sum(length) / 1000)
  shortest <- 1e6 * sum(length) / (1e5 + 10 * length(length))
  round(signif(max(1, usual, shortest), 1L))
}

# The sample that each line of the log repeats. Rounding along time would let a
# call path's errors pile up. In depth-first order its samples are neighbours,
# so they cancel.
resample <- function(x, intervals) {
  counts <- floor(intervals + 0.5)
  if (sum(abs(counts - intervals)) > 0.01) {
    tree <- call_tree(
      x,
      inverted = FALSE, simplify = FALSE, collapse.recursion = FALSE,
      columns = NULL, stacks = TRUE
    )
    by_path <- order(sample_rows(x, tree), x$samples$stack, method = "radix")
    counts[by_path] <- round_along(intervals[by_path])
  }
  rep.int(seq_along(counts), counts)
}

# The columns of `:small:large:nodes:dups:`, or NULL.
heap_columns <- function(samples, lines) {
  is_known <- !is.na(samples$small + samples$large + samples$nodes)
  if (!any(is_known)) {
    return(NULL)
  }
  # A sample without levels has the last that are known.
  known <- which(is_known)[pmax(1L, cumsum(is_known)[lines])]
  dups <- pmax(samples$dups %||% numeric(length(is_known)), 0, na.rm = TRUE)
  cell_bytes <- 8
  list(
    ":", samples$small[known] / cell_bytes,
    ":", samples$large[known] / cell_bytes,
    ":", samples$nodes[known],
    ":", diff(c(0, round(cumsum(dups))[lines])), ":"
  )
}

log_stacks <- function(x, stack) {
  frames <- log_frames(x)
  fun <- x$frames$fun
  is_hidden <- !nzchar(frames) |
    (!x$view$native & !is.na(x$functions$library[fun]))
  label <- replace(seq_along(fun), is_hidden, NA)[x$stacks$frame]
  workers <- workers_stacks(x)
  # A line with no function can only come last.
  lines <- if (anyNA(fun)) which(is.na(fun)[x$stacks$frame])
  label[c(workers, lines[!x$stacks$parent[lines] %in% c(0L, workers)])] <- NA
  # Readers give no time to an empty line.
  is_empty <- c(TRUE, !is_under(x$stacks$parent, !is.na(label)))
  stack[is_empty[stack + 1L]] <- length(label) + 1L
  path_column(
    c(frames, "\"<top_level>\" "), stack,
    parent = c(x$stacks$parent, 0L), label = c(label, length(frames) + 1L),
    separator = "", leaf.first = TRUE
  )
}

log_frames <- function(x) {
  library <- x$functions$library
  name <- escape_controls(mark_native(x$functions$name, library))
  # summaryRprof() ends a name at any space.
  rows <- c(which(!is.na(library)), with_spaces_of_ours(name, " "))
  name[rows] <- chartr(" ", "_", name[rows])
  # A quote and a space would end the name.
  name <- change_having(name, "\"", \(name) gsub("\" ", "\"_", name))
  name <- paste0("\"", name, "\" ", recycle0 = TRUE)
  frames <- x$frames
  text <- replace(name[frames$fun], is.na(frames$fun), "")
  rows <- which(frames$file > 0L & frames$line > 0L)
  text[rows] <- sprintf(
    "%d#%d %s", frames$file[rows], frames$line[rows], text[rows]
  )
  text
}

# The positions of the names that we made, written with this for a space.
with_spaces_of_ours <- function(names, space) {
  rows <- which(endsWith(names, ")") | endsWith(names, ">"))
  pattern <- paste0("^<(deep stack|not sampled)>$|", place_pattern)
  rows[grepl(gsub(" ", space, pattern), names[rows], perl = TRUE)]
}

# Gives the names in a log of ours their spaces back.
restore_spaces <- function(x) {
  rows <- with_spaces_of_ours(x$functions$name, "_")
  if (length(rows) == 0L) {
    return(x)
  }
  x$functions$name[rows] <- gsub(
    "^<[a-z]+\\K_|_(?=[(].*:[0-9]+[)]$)|[(]<[a-z]+:?\\K_", " ",
    x$functions$name[rows], perl = TRUE
  )
  compact_profile(x)
}
