#' Profile a stretch of work
#'
#' `prof_start()` switches sampling on, and `prof_stop()` switches it off and
#' returns the profile, as one run. Use them for several commands at the
#' console, or around one action in a running Shiny app; they need not be called
#' from the same function. The functions that called `prof_start()` are left out
#' of the tree, and time at R's prompt is under `<idle>`.
#'
#' Sampling stays on after an error, until `prof_stop()`.
#'
#' @inheritParams prof_tree
#' @return `prof_start()` returns `NULL`, invisibly. `prof_stop()` returns a
#'   `prof_tree`.
#' @examples
#' prof_start()
#' fit <- lm(mpg ~ wt + hp, mtcars)
#' refits <- replicate(100, update(fit, subset = sample(32, 28)))
#' prof_stop()
#' @export
prof_start <- function(real.time = TRUE, interval = NULL,
                       collapse.recursion = TRUE, simplify = TRUE,
                       workers = TRUE, native = FALSE) {
  recorder <- new_recorder(new_settings(
    real.time, interval, collapse.recursion, simplify, workers, native
  ))
  recorder$callers <- call_names(utils::head(as.list(sys.calls()), -1L))
  on.exit(stop_recorder(recorder))
  start_recorder(recorder, list(), parent.frame())
  on.exit()
  invisible(.Call(C_begin_stretch, 1L))
}

#' @rdname prof_start
#' @export
prof_stop <- function() {
  recorder <- session$recorder
  if (is.null(recorder$callers) || recorder$pid != Sys.getpid()) {
    stop_proftree("not_started", "prof_start() has not been called.")
  }
  suspendInterrupts({
    end_stretch(recorder, 1L)
    stop_recorder(recorder)
  })
  session$last <- join_runs(collect_profiles(recorder), "prof_start()")
  session$last
}

# The names that Rprof() gives these calls.
call_names <- function(calls) {
  vapply(calls, function(call) {
    head <- call[[1L]]
    is_named <- is.name(head) || is.call(head) && length(head) == 3L &&
      is.name(head[[1L]]) && is.name(head[[2L]]) && !is.call(head[[3L]]) &&
      as.character(head[[1L]]) %in% c("::", ":::", "$", "[[")
    if (is_named) deparse(head, backtick = FALSE)[[1L]] else "<Anonymous>"
  }, "")
}
