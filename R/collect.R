# Turns what a stopped recorder holds into one profile for each group.

collect_profiles <- function(recorder) {
  raw <- recorder$raw
  if (is.null(raw)) {
    return(list())
  }
  recorder$raw <- NULL
  warn_unsampled(recorder)
  raw <- if (is.null(recorder$callers)) {
    strip_runner(raw)
  } else {
    strip_callers(mark_idle(raw), recorder$callers)
  }
  raw <- attach_sources(split_off_forks(raw), recorder$sources)
  group <- raw$samples$group
  raw$samples$group <- NULL
  stretches <- stretch_table(recorder)
  profiles <- lapply(seq_along(recorder$runs), function(number) {
    x <- raw
    x$samples <- take_rows(x$samples, group == number)
    own <- take_rows(stretches, stretches$group == number)
    describe_profile(compact_profile(x), recorder, own)
  })
  add_workers(profiles, recorder$workers, stretches)
}

warn_unsampled <- function(recorder) {
  cause <- if (isTRUE(recorder$is_displaced)) {
    "The profiled code called Rprof(), and R has only one profiler."
  } else if (isTRUE(recorder$is_cut)) {
    "The log of R's timer was cut short: is the temporary folder full?"
  }
  if (!is.null(cause)) {
    if (recorder$status == "complete") {
      recorder$status <- "stopped"
    }
    warn_proftree(
      "not_sampled", "%s The time after that is under <not sampled>.", cause
    )
  }
}

describe_profile <- function(x, recorder, stretches) {
  settings <- recorder$settings
  info <- list(
    runs = max(1, sum(stretches$runs)),
    first.run = stretches$wall[1L] / stretches$runs[1L],
    status = recorder$status,
    sampler = recorder$sampler,
    has.gc = TRUE,
    cpu = if (is.null(x$samples$cpu)) sum(stretches$cpu) else NA_real_,
    thread.cpu = max(0, sum(stretches$thread.cpu)),
    child.cpu = sum(stretches$child.cpu),
    skipped = 0
  )
  x$info[names(info)] <- info
  shown <- c("real.time", "collapse.recursion", "simplify")
  x$view[shown] <- settings[shown]
  x
}

# The stacks whose innermost frame is the one that evaluates the code.
is_runner_stack <- function(x) {
  is_marker <- startsWith(x$functions$name, marker_prefix)
  is_marker <- c(FALSE, is_marker[x$frames$fun][x$stacks$frame])
  is_true(is_marker[x$stacks$parent + 1L]) & stack_names(x) %in% runner_names
}

# Makes each of these stacks top-level code, and so cuts off its callers.
make_top_level <- function(x, stacks) {
  frames <- take_rows(x$frames, x$stacks$frame[stacks])
  frames$fun[] <- NA_integer_
  added <- length(x$frames$fun) + seq_along(stacks)
  x$frames <- Map(c, x$frames, frames)
  x$stacks$frame[stacks] <- replace(added, is.na(frames$line), NA)
  x$stacks$parent[stacks] <- 0L
  x
}

strip_runner <- function(x) {
  make_top_level(x, which(is_runner_stack(x)))
}

# Cuts off as much of each stack as it shares with the call to prof_start().
strip_callers <- function(x, callers) {
  name <- stack_names(x)
  parent <- x$stacks$parent
  # sys.calls() leaves out top-level code and builtins.
  is_unlisted <- is.na(name) | grepl("^\\.(Call|External)", name)
  level <- 0L
  shared <- integer()
  for (caller in callers) {
    level <- c(level, which(parent %in% level & is_unlisted))
    level <- which(parent %in% level & name %in% caller)
    shared <- c(shared, level)
  }
  x <- make_top_level(x, shared)
  ours <- c("prof_start", "prof_stop")
  is_ours <- is_under(parent, sub("^proftree::", "", name) %in% ours)
  x$stacks$frame[is_ours] <- NA
  x
}

# Adds one stack for each name, directly under the root.
add_marker_stacks <- function(x, names) {
  none <- rep(NA, length(names))
  fun <- length(x$functions$name) + seq_along(names)
  frame <- length(x$frames$fun) + seq_along(names)
  x$functions <- Map(c, x$functions, list(names, none))
  x$frames <- Map(c, x$frames, list(fun, none, none))
  x$stacks <- Map(c, x$stacks, list(integer(length(names)), frame))
  x
}

# With no function running, a wait is R at its prompt.
mark_idle <- function(x) {
  is_idle <- which(x$samples$stack == 0L & sample_column(x, "waiting"))
  x <- add_marker_stacks(x, "<idle>")
  x$samples$stack[is_idle] <- length(x$stacks$parent)
  x
}
