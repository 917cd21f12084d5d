# Puts workers' samples on the time axis of the profiles that they belong to.

# Quartz clocks differ in rate by far less than this.
greatest_drift <- 5e-4

# `reports` are those of worker_reports() that have a profile.
merge_workers <- function(profiles, reports, stretches, recorder) {
  if (length(reports) == 0L) {
    return(profiles)
  }
  columns <- unique(c(names(profiles[[1L]]$samples), "group", "waiting"))
  parts <- lapply(reports, function(report) {
    x <- pack_forks(report$profile, paste(report$name, "fork"))
    x$processes$worker[[1L]] <- report$name
    x$samples <- if (report$is_timed) {
      share_samples(on_our_clock(x$samples, report$clocks), stretches)
    } else {
      spread_samples(x$samples, stretches)
    }
    # What one worker could not record must not be lost for all.
    x$samples <- sapply(
      union(columns, "process"), sample_column, x = x, simplify = FALSE
    )
    x
  })
  is_future <- identical(recorder$settings$workers, "future")
  workers <- as_workers_branch(bind_profiles(parts), is_future)
  workers <- attach_sources(workers, recorder$sources)
  rows <- split_by_id(
    seq_along(workers$samples$group), workers$samples$group, length(profiles)
  )
  unname(Map(function(x, rows) {
    workers$samples <- take_rows(workers$samples, rows)
    workers$samples$run <- run_at(x, workers$samples)
    bind_profiles(list(x, workers))
  }, profiles, rows))
}

# `clocks` has a row for each visit, from ask_and_time().
on_our_clock <- function(samples, clocks) {
  drift <- diff(clocks[, 2L]) / diff(clocks[, 1L])
  # Any more is a request that was held up, which gives too low an offset.
  if (!isTRUE(abs(drift) <= greatest_drift)) {
    clocks[1L, 2L] <- max(clocks[, 2L], na.rm = TRUE)
    drift <- 0
  }
  samples$time <- samples$time + clocks[[1L, 2L]] +
    drift * (samples$time - clocks[[1L, 1L]])
  samples$duration <- samples$duration * (1 + drift)
  samples
}

# Cuts samples where stretches start and end, drops what lies between those,
# and gives each piece its `group` and its time in that group.
share_samples <- function(samples, stretches, is_timed = TRUE) {
  ends <- stretches$start + stretches$wall
  start <- samples$time - samples$duration
  first <- findInterval(start, ends) + 1L
  last <- findInterval(samples$time, stretches$start, left.open = TRUE)
  count <- pmax(last - first + 1L, 0L)
  row <- rep(seq_along(count), count)
  stretch <- sequence(count, first)
  pieces <- take_rows(samples, row)
  end <- pmin(pieces$time, ends[stretch])
  duration <- end - pmax(start[row], stretches$start[stretch])
  share <- replace(duration / pieces$duration, pieces$duration == 0, 1)
  amounts <- intersect(sample_amounts, names(pieces))
  pieces[amounts] <- lapply(pieces[amounts], `*`, share)
  before <- stats::ave(stretches$wall, stretches$group, FUN = offsets)
  pieces$time <- end - stretches$start[stretch] + before[stretch]
  pieces$duration <- duration
  pieces$group <- as.integer(stretches$group[stretch])
  is_foreign <- is_timed & pieces$group != stretches$group[last[row]]
  restack_foreign(pieces, is_foreign)
}

# A sample that was taken in one version says nothing about the end of the
# version before it. That version's own last sample stands for the piece.
restack_foreign <- function(pieces, is_foreign) {
  for (group in unique(pieces$group[is_foreign])) {
    rows <- which(pieces$group == group & pieces$duration > 0)
    own <- cummax(rows * !is_foreign[rows])
    for (column in intersect(c("stack", "waiting"), names(pieces))) {
      pieces[[column]][rows[own > 0L]] <- pieces[[column]][own]
    }
  }
  pieces
}

# R's CPU timer gives no times, and one last row for all the waiting. The work
# is taken to be spread evenly.
spread_samples <- function(samples, stretches) {
  work <- which(!samples$waiting)
  wait <- which(samples$waiting)[1L]
  if (length(work) > 0L && !is.na(wait)) {
    rest <- max(0, sum(stretches$wall) - sum(samples$duration[work]))
    samples$duration[[wait]] <- rest / length(work)
    samples <- take_rows(samples, as.vector(rbind(work, wait)))
  }
  samples$time <- cumsum(samples$duration)
  stretches$start <- offsets(stretches$wall)
  share_samples(samples, stretches, is_timed = FALSE)
}

# The run that the profiled process was in at each of the samples.
run_at <- function(x, samples) {
  is_own <- !is_worker_sample(x)
  run <- c(sample_column(x, "run")[is_own], as.integer(x$info$runs))
  run[findInterval(
    samples$time - samples$duration / 2, cummax(x$samples$time[is_own])
  ) + 1L]
}

# Every process but the first is a fork. Those that never overlap take turns as
# one worker, so that there are only as many as ever ran at once.
pack_forks <- function(x, prefix = "fork") {
  if (length(x$processes$pid) == 1L) {
    return(x)
  }
  # A fork that has sent its result only waits for its parent's leave to end.
  is_over <- is_in_function(x, "mcexit") & x$samples$process > 1L
  x$samples <- without_overlaps(take_rows(x$samples, !is_over))
  process <- x$samples$process
  rows <- which(process > 1L)
  start <- x$samples$time - x$samples$duration
  first <- rows[!duplicated(process[rows])]
  first <- first[order(start[first])]
  last <- rev(rows)[match(process[first], process[rev(rows)])]
  lane <- assign_lanes(start[first], x$samples$time[last])
  count <- tabulate(lane, max(0L, lane))
  pid <- x$processes$pid[process[first]][match(seq_along(count), lane)]
  x$processes <- list(
    pid = c(x$processes$pid[[1L]], replace(pid, count > 1L, NA)),
    worker = c(NA, sprintf("%s %d", prefix, seq_along(count)))
  )
  turn <- match(process, process[first], nomatch = 0L)
  x$samples$process <- c(0L, lane)[turn + 1L] + 1L
  x$samples <- take_rows(
    x$samples, order(x$samples$process, turn, method = "radix")
  )
  x
}

# Gives each interval, in order of `start`, the first lane that is free.
assign_lanes <- function(start, end) {
  lane <- integer(length(start))
  free_at <- numeric()
  for (i in seq_along(start)) {
    lane[[i]] <- match(TRUE, free_at <= start[[i]], length(free_at) + 1L)
    free_at[[lane[[i]]]] <- end[[i]]
  }
  lane
}

# A fork that outlives a stretch goes on sampling until the next one, at times
# that then come round again or are past the end. That is outside every run.
without_overlaps <- function(samples) {
  end <- max(0, samples$time[samples$process == 1L])
  key <- samples$time + samples$process * (max(0, samples$time) + 1)
  is_kept <- key <= rev(cummin(rev(key))) &
    samples$time - samples$duration / 2 <= end
  take_rows(samples, is_kept | samples$process == 1L)
}
