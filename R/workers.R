check_workers <- function(workers) {
  check_flag(workers)
}

# Called before sampling starts. The result goes to stop_workers().
start_workers <- function(settings) {
  NULL
}

# Called once sampling has stopped, however the code ended, and also if
# start_workers() failed. The result goes to add_workers().
stop_workers <- function(workers) {
  NULL
}

# `profiles` has one profile for each group, and `stretches` is stretch_table().
add_workers <- function(profiles, workers, stretches) {
  profiles
}

# Puts every stack under `<workers>`.
as_workers_branch <- function(x) {
  x <- add_marker_stacks(x, workers_name)
  count <- length(x$stacks$parent)
  x$stacks <- take_rows(x$stacks, c(count, seq_len(count - 1L)))
  x$stacks$parent[-1L] <- x$stacks$parent[-1L] + 1L
  x$samples$stack <- x$samples$stack + 1L
  x
}

# In a raw profile, every process but the first is a fork.
split_off_forks <- function(x) {
  is_fork <- sample_column(x, "process") > 1L
  if (!any(is_fork)) {
    return(compact_profile(x))
  }
  x$processes$worker[-1L] <- paste("fork", x$processes$pid[-1L])
  forks <- x
  forks$samples <- take_rows(x$samples, is_fork)
  x$samples <- take_rows(x$samples, !is_fork)
  bind_profiles(list(x, as_workers_branch(forks)))
}
