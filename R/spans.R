# A profile in time order, for the time-ordered chart and the trace formats.

# Each sample's seconds on the view's clock.
sample_lengths <- function(x) {
  length <- if (!x$view$real.time) x$samples$cpu
  length <- length %||% x$samples$duration
  if (anyNA(length) || min(0, length) < 0) {
    length <- pmax(length, 0, na.rm = TRUE)
  }
  length
}

positive_values <- function(values) {
  if (min(1, values) > 0) values else values[values > 0]
}

# The samples by `lane`, which is their process, with their `row` in `tree`,
# `length` and `end`. CPU time has no clock of its own, so there they are laid
# end to end.
timeline <- function(x, tree) {
  samples <- list(
    row = sample_rows(x, tree), lane = sample_column(x, "process"),
    length = sample_lengths(x), end = x$samples$time
  )
  lanes <- length(x$processes$pid)
  if (x$view$real.time) {
    samples$cpu <- x$samples$cpu
  }
  if (is.unsorted(samples$lane)) {
    samples <- take_rows(samples, order(samples$lane, method = "radix"))
  }
  if (!x$view$real.time) {
    before <- offsets(sum_groups(samples$length, samples$lane, lanes))
    samples$end <- cumsum(samples$length) - before[samples$lane]
  }
  samples
}

# The stretches for which each call path was on the stack: `row`, `depth`,
# `lane`, `start` and `length`, in order of their starts. With a `bin`, they are
# in no order, and those shorter are summed in bins of that length, whose `row`
# is NA.
merge_samples <- function(samples, tree, bin = 0) {
  .Call(C_merge_samples, tree$parent, samples, bin)
}

# The last position of each stretch in which neither column of ids changes.
run_ends <- function(first, second) {
  .Call(C_run_ends, first, second)
}

lane_names <- function(x) {
  worker <- x$processes$worker
  pid <- x$processes$pid
  has_pid <- is.na(pid) | endsWith(worker, paste0(" ", pid))
  name <- ifelse(has_pid, worker, sprintf("%s (pid %d)", worker, pid))
  ifelse(is.na(worker), x$label, name)
}
