# Recording with our own sampler; src/sampler.h describes its life cycle.

default_interval <- 0.001

# R's timer is stopped at once, and 1 s or more would abort R 4.2.
unused_interval <- 0.999

# Returns FALSE where it cannot run.
start_sampler <- function(recorder) {
  choice <- getOption("proftree.sampler", "auto")
  check_choice(choice, c("auto", "timer"), "options(proftree.sampler)")
  settings <- recorder$settings
  pipes <- if (choice == "auto") {
    .Call(C_sampler_open, list(
      interval = settings$interval %||% default_interval,
      backs.off = is.null(settings$interval),
      real.time = settings$real.time,
      forks = !isFALSE(settings$workers),
      torture = settings$torture,
      native = settings$native
    ))
  }
  path <- function(descriptor) sprintf("/proc/self/fd/%d", descriptor)
  if (!is.null(pipes) && file.exists(path(pipes$stacks))) {
    recorder$logs_allocations <-
      capabilities("profmem") && !.Call(C_is_rprofmem_running)
    start_rprof(path(pipes$stacks), unused_interval)
    if (recorder$logs_allocations) {
      utils::Rprofmem(path(pipes$allocations), threshold = pipes$threshold)
    }
    if (.Call(C_sampler_attach, !settings$torture)) {
      recorder$sampler <- "proftree"
      return(TRUE)
    }
    .Call(C_sampler_stop)
    stop_rprof()
    if (recorder$logs_allocations) {
      utils::Rprofmem(NULL)
    }
  }
  .Call(C_sampler_close)
  FALSE
}

# Leaves the raw profile in `recorder$raw`, with each sample's `group`.
stop_sampler <- function(recorder) {
  on.exit(.Call(C_sampler_close))
  .Call(C_sampler_stop)
  holds <- .Call(C_sampler_holds)
  # Whatever the code itself has started since stays on.
  if (holds$stacks || (!recorder$is_own && !is.null(recorder$sampler))) {
    stop_rprof()
  }
  if (holds$allocations) {
    utils::Rprofmem(NULL)
  }
  if (!recorder$is_own || length(recorder$stretches) == 0L) {
    return()
  }
  result <- .Call(
    C_sampler_result, recorder$settings$torture, marker_prefix,
    function(names, paths) describe_native(names, paths, recorder$env)
  )
  recorder$is_displaced <- !holds$stacks
  recorder$raw <- new_profile(
    "", result$tables, result$samples,
    info = list(memory = if (holds$allocations) "counted" else "lower bound"),
    pid = result$pid
  )
  if (recorder$settings$native) {
    recorder$raw <- split_native_names(recorder$raw)
  }
}
