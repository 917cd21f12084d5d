# Recording with R's own timer, where our sampler cannot run. Its log has no
# times, so each group's samples share out that group's measured clock.

has_rprof_events <- function() {
  "event" %in% names(formals(utils::Rprof))
}

# R raises anything shorter, and 1 s or more would abort R 4.2.
timer_interval <- function(interval) {
  is_linux <- Sys.info()[["sysname"]] == "Linux"
  shortest <- if (is_linux && getRversion() >= "4.3.0") 0.01 else 0.001
  min(max(interval %||% 0.005, shortest), 0.999)
}

start_timer <- function(recorder) {
  settings <- recorder$settings
  is_windows <- .Platform$OS.type == "windows"
  if (settings$native) {
    stop_no_native()
  }
  if (is_windows && !settings$real.time) {
    stop_proftree(
      "unsupported", "On Windows, R can sample only real time, not CPU time."
    )
  }
  recorder$counts_waits <- is_windows ||
    (has_rprof_events() && settings$real.time)
  recorder$interval <- timer_interval(settings$interval)
  log <- tempfile("proftree", tempdir(check = TRUE))
  if (!suppressWarnings(file.create(log))) {
    stop_proftree(
      "file", "R's timer needs a log, and %s cannot be written to.",
      quote_text(tempdir())
    )
  }
  recorder$log <- log
  recorder$sampler <- "timer"
  if (recorder$counts_waits && !is_windows) {
    start_rprof(log, recorder$interval, event = "elapsed")
  } else {
    start_rprof(log, recorder$interval)
  }
  TRUE
}

# Leaves the raw profile in `recorder$raw`, with each sample's `group`.
stop_timer <- function(recorder) {
  # A child has no timer, and stopping would hang or repeat its parent's log.
  if (!recorder$is_own) {
    return()
  }
  on.exit(unlink(recorder$log))
  recorder$is_displaced <- !is_sampling(recorder)
  has_dropped <- !recorder$is_displaced && stop_rprof()
  if (length(recorder$stretches) == 0L) {
    return()
  }
  log <- read_timer_log(recorder$log)
  recorder$is_cut <- log$is_cut
  remainder <- if (recorder$is_displaced || log$is_cut) {
    "<not sampled>"
  } else if (has_dropped) {
    "<deep stack>"
  }
  recorder$raw <- weigh_timer_samples(log$profile, recorder, remainder)
}

# A full disk cuts the log silently. One more header, if it arrives, shows that
# there was room.
read_timer_log <- function(path) {
  size <- file.size(path)
  header <- "memory profiling: GC profiling: sample.interval=1\n"
  try(suppressWarnings(cat(header, file = path, append = TRUE)), silent = TRUE)
  is_cut <- is.na(size) || size == 0 || file.size(path) != size + nchar(header)
  source <- if (is.na(size) || size == 0) rawConnection(charToRaw(header))
  on.exit(if (!is.null(source)) close(source))
  log <- suppressWarnings(read_logs(source %||% path))
  list(profile = log$profile, is_cut = is_cut)
}

# The stretch that each sample was taken in, or NA between stretches.
timer_stretches <- function(x, recorder) {
  if (!is.null(recorder$callers)) {
    return(rep(1L, length(x$samples$stack)))
  }
  name <- stack_names(x)
  parent <- x$stacks$parent
  number <- rep(NA_integer_, length(name))
  number[parent == 0L & name %in% "<deep stack>"] <- 0L
  runner <- which(is_runner_stack(x))
  number[runner] <- as.integer(
    substring(name[parent[runner]], nchar(marker_prefix) + 1L)
  )
  # Each pass looks twice as far up for a stack that has a number.
  while (any(open <- is.na(number) & parent > 0L)) {
    number[open] <- number[parent[open]]
    parent[open] <- parent[parent[open]]
  }
  stretch <- c(NA, number)[x$samples$stack + 1L]
  # A stack that lost its root is in the stretch of the sample before it.
  latest <- cummax(pmax(stretch, 1L, na.rm = TRUE))
  replace(stretch, stretch %in% 0L, latest[stretch %in% 0L])
}

weigh_timer_samples <- function(x, recorder, remainder) {
  stretches <- stretch_table(recorder)
  stretch <- timer_stretches(x, recorder)
  samples <- take_rows(x$samples, !is.na(stretch))
  stretch <- stretch[!is.na(stretch)]
  # The heap's changes include the copies that were made between stretches.
  copied <- diff(c(0, cumsum(stretches$copied)[stretch]))
  for (name in intersect(c("alloc", "release"), names(samples))) {
    samples[[name]] <- pmax(samples[[name]] - copied, 0)
  }
  samples$group <- as.integer(stretches$group[stretch])
  samples$run <- spread_over_runs(stretch, stretches)
  x <- add_marker_stacks(x, c(remainder %||% "<not sampled>", "<waiting>"))
  markers <- length(x$stacks$parent) - 1:0
  groups <- lapply(unique(stretches$group), function(group) {
    own <- take_rows(samples, samples$group == group)
    clocks <- lapply(stretches[c("wall", "cpu")], function(seconds) {
      sum(seconds[stretches$group == group])
    })
    weigh_group(own, group, clocks, recorder, markers, !is.null(remainder))
  })
  x$samples <- do.call(Map, c(list(c), groups))
  x$processes$pid <- recorder$pid
  x
}

# The log does not say where a stretch's runs end, so they are taken as equal.
spread_over_runs <- function(stretch, stretches) {
  count <- tabulate(stretch, length(stretches$runs))
  share <- (seq_along(stretch) - 0.5 - offsets(count)[stretch]) / count[stretch]
  as.integer(stretches$first.run[stretch] + share * stretches$runs[stretch])
}

# Where samples went missing, those that remain keep the timer's interval, and
# the rest of the clock goes to the first marker. Waiting that the timer cannot
# see goes to the second.
weigh_group <- function(samples, group, clocks, recorder, markers, is_short) {
  count <- length(samples$stack)
  seen <- min(clocks$wall, if (!recorder$counts_waits) clocks$cpu)
  each <- min(seen / max(count, 1L), if (is_short) recorder$interval)
  unsampled <- if (is_short || count == 0L) seen - each * count else 0
  rest <- c(unsampled, clocks$wall - seen)
  is_added <- rest > 0
  samples <- take_rows(samples, c(seq_len(count), rep(NA, sum(is_added))))
  added <- count + seq_len(sum(is_added))
  # Code too quick for any sample keeps its time at the root.
  samples$stack[added] <- (markers * c(is_short, TRUE))[is_added]
  samples$group[added] <- as.integer(group)
  samples$run[added] <- runs_of(recorder, group)
  samples$duration <- c(rep(each, count), rest[is_added])
  samples$time <- cumsum(samples$duration)
  if (!recorder$counts_waits) {
    samples$waiting <- c(logical(count), c(FALSE, TRUE)[is_added])
    samples$cpu <- samples$duration * !samples$waiting
  }
  samples
}
