# What the viewer is sent: named columns of text or whole numbers, packed into
# one string. Times are in nanoseconds. The raw stacks go once, and each way of
# folding them as one step a stack, so the browser applies no folding rule.

viewer_data <- function(x) {
  if (inherits(x, "prof_comparison")) {
    return(pack_columns(comparison_columns(x)))
  }
  check_profile(x)
  pack_columns(profile_columns(x))
}

# A line `name count bytes` for each column, a zero byte, then the columns. A
# raw column is packed already.
pack_columns <- function(columns) {
  columns <- columns[!vapply(columns, is.null, NA)]
  packed <- lapply(columns, function(column) {
    switch(typeof(column),
      raw = column,
      character = .Call(C_pack_column, enc2utf8(column)),
      .Call(C_pack_column, column)
    )
  })
  contents <- paste(
    names(columns), lengths(columns), lengths(packed), collapse = "\n"
  )
  # memCompress() has one level, which takes three times as long to save 5%.
  path <- tempfile("proftree", tempdir(check = TRUE))
  on.exit(unlink(path))
  replace_file(path, function(draft) {
    write_gzip(draft, c(list(.Call(C_pack_column, contents)), packed))
  })
  .Call(C_base64, readBin(path, raw(), file.size(path)))
}

profile_columns <- function(x) {
  info <- info_table(x)
  in_real_time <- x
  in_real_time$view$real.time <- TRUE
  c(
    list(
      title = x$label,
      summary = header_figures(x, info),
      # The viewer has a switch for the clock, so no note may be about it.
      notes = as.character(profile_notes(in_real_time, info)),
      runs = x$info$runs,
      settings = names(Filter(isTRUE, x$view)),
      name = function_names(x, seq_len(length(x$functions$name) + 1L)),
      library = x$functions$library,
      frame.fun = x$frames$fun,
      stack.up = seq_along(x$stacks$parent) - x$stacks$parent,
      stack.frame = .Call(C_pack_bits, x$stacks$frame)
    ),
    source_columns(x),
    timeline_columns(x),
    folding_columns(x)
  )
}

# A place is a line of a file that some frame is at.
source_columns <- function(x) {
  text <- x$files$text
  place <- line_keys(x)
  first <- first_appearances(place)
  list(
    has.source = as.integer(x$functions$name %in% unlist(x$files$owner)),
    frame.place = place,
    place.file = x$frames$file[first],
    place.line = x$frames$line[first],
    file.path = x$files$path,
    file.lines = lengths(text),
    text = as.character(unlist(text))
  )
}

# The samples, one process after another. Most have no gap before them and no
# wait, and zeros pack into almost nothing.
timeline_columns <- function(x) {
  process <- sample_column(x, "process")
  samples <- x$samples[intersect(
    c("stack", "time", "duration", "cpu", "alloc"), names(x$samples)
  )]
  if (is.unsorted(process)) {
    samples <- take_rows(samples, order(process, method = "radix"))
  }
  duration <- floor(samples$duration * 1e9 + 0.5)
  end <- floor(samples$time * 1e9 + 0.5)
  list(
    lane.worker = x$processes$worker,
    lane.samples = tabulate(process, length(x$processes$pid)),
    sample.stack = samples$stack,
    sample.duration = duration,
    sample.gap = end - duration - c(0, end)[seq_along(end)],
    sample.wait = if (!is.null(samples$cpu)) duration - samples$cpu * 1e9,
    sample.unclocked = if (anyNA(samples$cpu)) as.integer(is.na(samples$cpu)),
    sample.alloc = samples$alloc
  )
}

# Columns such as `step.101`, for simplify, collapse.recursion and native.
folding_columns <- function(x) {
  foldings <- expand.grid(
    simplify = c(FALSE, TRUE),
    collapse.recursion = c(FALSE, TRUE),
    native = c(if (has_native_frames(x)) FALSE, TRUE)
  )
  unlist(recursive = FALSE, lapply(seq_len(nrow(foldings)), function(row) {
    settings <- unlist(foldings[row, ])
    x$view[names(settings)] <- as.list(settings)
    steps <- .Call(C_fold_steps, x)
    key <- paste(as.integer(settings), collapse = "")
    stats::setNames(steps, paste(names(steps), key, sep = "."))
  }))
}
