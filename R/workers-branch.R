# The stacks under `<workers>`. They keep every frame; markers tell the rules in
# src/core_rules.c where the engine starts and what it was doing.

engine_name <- "<engine>"
idle_name <- "<idle>"
transfer_name <- "<transfer>"

# The engine's innermost function while a worker waits for work, while it either
# waits or reads, and while it sends.
resting_functions <- "wait"
reading_functions <- c("unserialize", "recvData", "collect_aio")
sending_functions <- c("serialize", "sendData", "sendMaster", "send")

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

# Older versions of future wrap a task in code with no frame of its own, so for
# them there is one more marker.
as_workers_branch <- function(x, is_future = FALSE) {
  markers <- c(if (is_future) "<future>", engine_name, workers_name)
  x <- Reduce(put_under, markers, x)
  compact_profile(mark_engine_time(compact_profile(x)))
}

# Puts every stack under a new outermost frame.
put_under <- function(x, name) {
  x <- add_marker_stacks(x, name)
  count <- length(x$stacks$parent)
  x$stacks <- take_rows(x$stacks, c(count, seq_len(count - 1L)))
  x$stacks$parent[-1L] <- x$stacks$parent[-1L] + 1L
  x$samples$stack <- x$samples$stack + 1L
  x
}

# Adds `<idle>` or `<transfer>` to the samples in which no task was running.
mark_engine_time <- function(x) {
  roles <- engine_roles(x)
  rows <- which(roles$is_marked[x$samples$stack])
  stack <- x$samples$stack[rows]
  # R's elapsed timer cannot tell, and a worker waits far more than it reads.
  may_wait <- !sample_column(x, "waiting")[rows] %in% FALSE
  is_idle <- roles$is_resting[stack] | roles$is_reading[stack] & may_wait
  in_gc <- !is_idle & (stack_names(x) %in% "<GC>")[stack]
  x$samples$stack[rows] <- roles$caller[stack]
  x <- add_leaf(x, rows[is_idle], idle_name)
  x <- add_leaf(x, rows[!is_idle], transfer_name)
  add_leaf(x, rows[in_gc], "<GC>")
}

# For each stack, what the engine is doing in it, and the `caller` to mark.
engine_roles <- function(x) {
  tree <- call_tree(x, simplify = TRUE, native = FALSE, stacks = TRUE)
  name <- stack_names(x)
  is_unseen <- name %in% "<waiting>"
  is_passed <- is_unseen | name %in% c(NA, "<GC>", ".Call", ".External") |
    !is.na(x$functions$library[x$frames$fun][x$stacks$frame])
  caller <- nearest_flagged(x$stacks$parent, !is_passed)
  name <- sub("^.*::|[.]SOCK0?node$", "", name)[caller]
  is_resting <- is_unseen | name %in% resting_functions
  is_reading <- name %in% reading_functions
  is_folded <- is.na(tree$parent[tree$stack.row[caller + 1L]])
  list(
    caller = caller, is_resting = is_resting, is_reading = is_reading,
    is_marked = is_folded &
      (is_resting | is_reading | name %in% sending_functions)
  )
}

# Adds a frame called `name` to the stacks of these samples.
add_leaf <- function(x, rows, name) {
  callers <- unique(x$samples$stack[rows])
  x <- add_marker_stacks(x, rep(name, length(callers)))
  added <- length(x$stacks$parent) - length(callers) + seq_along(callers)
  x$stacks$parent[added] <- callers
  x$samples$stack[rows] <- added[match(x$samples$stack[rows], callers)]
  x
}
