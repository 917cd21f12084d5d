# A recorder is an environment that lasts from switching sampling on to
# switching it off. In between, timed stretches add to numbered groups, and each
# group becomes a profile. R has one profiler, so a process has one recorder.

session <- new.env(parent = emptyenv())

new_settings <- function(real.time = TRUE, interval = NULL,
                         collapse.recursion = TRUE, simplify = TRUE,
                         workers = TRUE, native = FALSE, torture = FALSE) {
  check_flag(real.time)
  if (!is.null(interval)) {
    check_number(interval, 1e-4, 60)
  }
  check_flag(collapse.recursion)
  check_flag(simplify)
  check_workers(workers)
  check_flag(native)
  list(
    real.time = as.vector(real.time), interval = interval,
    collapse.recursion = as.vector(collapse.recursion),
    simplify = as.vector(simplify), workers = workers, native = native,
    torture = torture
  )
}

# Calls `run(recorder)` and then, however that ends, `keep(profiles)`. `code` is
# the list of expressions that will be run in `env`.
with_recorder <- function(settings, code, env, keep, run) {
  recorder <- new_recorder(settings)
  on.exit(suspendInterrupts(stop_recorder(recorder)))
  on.exit(keep(collect_profiles(recorder)), add = TRUE)
  start_recorder(recorder, code, env)
  recorder$status <- "stopped"
  if (any(vapply(code, sets_global_handlers, NA))) {
    run(recorder)
  } else {
    withCallingHandlers(
      run(recorder),
      error = function(condition) recorder$status <- "error",
      interrupt = function(condition) recorder$status <- "interrupted"
    )
  }
  recorder$status <- "complete"
}

# By the calls of base R, rlang or progressr, which fail under any handler.
sets_global_handlers <- function(code) {
  calls <- setdiff(all.names(code), all.vars(code))
  any(calls %in% c(
    "globalCallingHandlers", "global_entrace", "global_handle",
    "global_prompt_install"
  )) || ("handlers" %in% calls && any(grepl("global =", deparse(code))))
}

new_recorder <- function(settings) {
  check_profiler_free()
  list2env(parent = emptyenv(), list(
    settings = settings, pid = Sys.getpid(), stretches = list(),
    runs = integer(), status = "complete"
  ))
}

check_profiler_free <- function() {
  active <- session$recorder
  # A forked child has only a copy of its parent's recorder, and can drop it,
  # unless it is on R's timer: stopping that in a child hangs R.
  if (!is.null(active) && active$pid != Sys.getpid() &&
        !identical(active$sampler, "timer")) {
    stop_recorder(active)
  } else if (!is.null(active)) {
    stop_proftree("busy", paste(
      "proftree is recording already, and R has only one profiler.",
      "Remove the nested call, or call prof_stop() first."
    ))
  }
  if (!capabilities("Rprof")) {
    stop_proftree("unsupported", "This build of R has no profiling support.")
  }
  before <- .Call(C_rprof_state)
  if (before$armed || identical(before$handler, session$running_handler)) {
    stop_proftree("busy", paste(
      "Rprof() is running, and R has only one profiler.",
      "Call Rprof(NULL) first."
    ))
  }
  # Under `event = "elapsed"`, only stopping it shows that it was running.
  if (before$handler != 0) {
    stop_rprof()
    if (.Call(C_rprof_state)$handler != before$handler) {
      warn_proftree("rprof_ended", paste(
        "The profile that Rprof() was recording has been ended,",
        "since R has only one profiler."
      ))
    }
  }
}

start_recorder <- function(recorder, code, env) {
  session$recorder <- recorder
  recorder$env <- env
  recorder$sources <- hold_sources(code, env)
  recorder$workers <- start_workers(recorder$settings)
  suspendInterrupts(start_sampler(recorder) || start_timer(recorder))
}

start_rprof <- function(path, interval, ...) {
  utils::Rprof(
    path,
    interval = interval, memory.profiling = TRUE, gc.profiling = TRUE,
    line.profiling = TRUE, numfiles = 10000L, bufsize = 1000000L, ...
  )
  handler <- .Call(C_rprof_state)$handler
  session$running_handler <- if (handler != 0) handler
}

# Returns whether R reported samples that were too long to write.
stop_rprof <- function() {
  has_warned <- FALSE
  withCallingHandlers(utils::Rprof(NULL), warning = function(condition) {
    has_warned <<- TRUE
    tryInvokeRestart("muffleWarning")
  })
  has_warned
}

# Harmless at any time. A forked child must leave its parent's things alone.
stop_recorder <- function(recorder) {
  if (!identical(session$recorder, recorder)) {
    return(invisible())
  }
  session$recorder <- NULL
  on.exit(release_sources(recorder$sources))
  recorder$is_own <- recorder$pid == Sys.getpid()
  if (identical(recorder$sampler, "timer")) {
    stop_timer(recorder)
  } else {
    stop_sampler(recorder)
  }
  if (recorder$is_own) {
    recorder$workers <- stop_workers(recorder$workers)
  }
  invisible()
}

# Whether R's profiler is still ours: the code may have called Rprof() itself.
is_sampling <- function(recorder) {
  if (recorder$sampler == "timer") {
    .Call(C_is_file_open, recorder$log)
  } else {
    .Call(C_sampler_holds)$stacks
  }
}

runs_of <- function(recorder, group) {
  runs <- recorder$runs[group]
  if (is.na(runs)) 0L else runs
}

# R's timer cannot tell stretches apart except by the names on their stacks.
stretch_marker <- function(recorder) {
  is_timer <- recorder$sampler == "timer"
  paste0(marker_prefix, if (is_timer) length(recorder$stretches) + 1L)
}

end_stretch <- function(recorder, group, copied = 0) {
  stretch <- .Call(C_take_stretch)
  if (stretch[["runs"]] > 0) {
    before <- runs_of(recorder, group)
    recorder$runs[[group]] <- before + as.integer(stretch[["runs"]])
    recorder$stretches[[length(recorder$stretches) + 1L]] <-
      c(stretch, group = group, first.run = before + 1L, copied = copied)
  }
}

last_stretch <- function(recorder) {
  recorder$stretches[[length(recorder$stretches)]]
}

# A row for each stretch: `group`, `first.run`, `runs`, the seconds of `wall`,
# `cpu`, `thread.cpu` and `child.cpu`, its `start` by now(), and the bytes of
# inputs that were `copied` before it.
stretch_table <- function(recorder) {
  columns <- names(recorder$stretches[[1L]])
  figures <- matrix(unlist(recorder$stretches), length(columns))
  stats::setNames(lapply(seq_along(columns), function(i) figures[i, ]), columns)
}
