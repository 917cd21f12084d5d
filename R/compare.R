#' Did it get faster, and why?
#'
#' `prof_compare()` profiles versions of some code in alternating runs, so that
#' changes in the machine's speed cancel, and compares each with the first.
#' **Each version is run many times**, and effects outside R's variables, such
#' as writing a file, happen on every run. `prof_diff()` compares two profiles
#' that exist already, such as one saved before an edit and one made after it.
#'
#' @section Evaluation:
#' Each version first runs once for real, in the order given, as in
#' [prof_tree()]: it assigns, prints and draws random numbers as it would
#' without the profiler. That run is a warm-up, and is compared only under
#' `times = 1`.
#'
#' The versions then repeat silently, in rounds. A round gives each version a
#' short block of runs, in a random order in which all take each place equally
#' often. Slow code gets six rounds, or four if those take over 30 seconds.
#'
#' All repeats have the same inputs. A variable that a version reads and then
#' assigns, as in `x <- sort(x)`, has the value from before the first run, and
#' the blocks of a round start from the same random seed. Your seed is left
#' where the real runs put it.
#'
#' After an error or an interrupt, [prof_last()] has the profile of the version
#' that was running.
#'
#' @section Verdicts:
#' A time is `"faster"` or `"slower"` if its interval leaves out zero. Otherwise
#' it is `"same"`, which means that no change was detected: the interval says
#' how large a change could have been missed, and a longer `target.time` narrows
#' it.
#'
#' Intervals come from how much the rounds disagree. They are corrected for the
#' number of functions and versions, so that with at least 95% confidence all of
#' them hold at once. They also allow 1% for accidents such as memory layout.
#'
#' Two costs fall on a version by luck: time that the system gives to other
#' programs, and collections of garbage that any version may have left. The
#' first is shared out by CPU time, and the second by allocation or by the time
#' in small collections, but only where that halves the variance and gives a
#' ratio that the plain clock allows. `print()` then says so. The `profiles`
#' stay as they were recorded.
#'
#' `prof_diff()` cannot know whether the machine was as fast for one profile as
#' for the other, so its intervals are widened by `drift`. They come from how
#' much each profile's runs differ or, for a log or under five runs, from the
#' number of samples. `prof_compare()` with `times` under 5 is judged in that
#' way too, with a `drift` of 0.25.
#'
#' @section What is compared:
#' * A function's time includes its callees, but not garbage collection, which
#'   interrupts whichever function fills the heap. That is the row `<GC>`.
#' * If each version is one call to a function that only it has, such as
#'   `old_fit()` and `new_fit()`, the two are compared with each other. Base R's
#'   functions are never paired in this way.
#' * Workers' time has rows of its own, and is never part of the whole.
#'
#' @param ... Two or more versions, each a call, as in `old = f(x)`. One without
#'   a name is named after its code.
#' @param target.time About how many seconds to spend on each version. The
#'   default is 2, and up to 4 while the timings are too noisy to show a change
#'   of 5%.
#' @param times An exact number of runs for each version, its first included.
#' @param gc When to collect garbage: `"auto"` before each block if any version
#'   takes 250 ms or more, `TRUE` before every run, `FALSE` never. These
#'   collections are in no figure.
#' @param quoted Whether the versions are already quoted. They may then also be
#'   given as one list.
#' @inheritParams prof_tree
#' @return A `prof_comparison`, to [print][print.prof_comparison], plot or turn
#'   into a data frame. Its element `profiles` is a named list of each version's
#'   profile.
#' @examples
#' squares <- function(n) {
#'   out <- NULL
#'   for (i in seq_len(n)) out <- c(out, i^2)
#'   out
#' }
#' x <- prof_compare(
#'   loop = sort(squares(2000)), vector = sort((1:2000)^2),
#'   target.time = 0.3
#' )
#' x
#' head(as.data.frame(x))
#'
#' before <- prof_tree(squares(2000), target.time = 0.2)
#' after <- prof_tree(squares(1000), target.time = 0.2)
#' prof_diff(before, after)
#' @export
prof_compare <- function(..., real.time = TRUE, target.time = NULL,
                         times = NULL, interval = NULL, gc = "auto",
                         collapse.recursion = TRUE, simplify = TRUE,
                         quoted = FALSE, eval.frame = parent.frame(),
                         verbose = interactive(), workers = TRUE,
                         native = FALSE) {
  check_flag(quoted)
  codes <- name_versions(
    if (quoted) quoted_versions(...) else as.list(substitute(list(...)))[-1L]
  )
  check_environment(eval.frame)
  envs <- if (missing(eval.frame) && !quoted) {
    lapply(codes, frame_that_wrote, sys.nframe())
  } else {
    list(eval.frame)
  }
  if (length(unique(envs)) == 1L) {
    envs <- envs[1L]
  }
  plan <- new_plan(target.time %||% default_target_time, times, gc, verbose)
  plan$longest.time <- target.time %||% default_longest_time
  if (identical(gc, "torture")) {
    stop_argument("gc", "\"auto\", TRUE or FALSE: torture distorts times")
  }
  settings <- new_settings(
    real.time, interval, collapse.recursion, simplify, workers, native
  )
  if (!may_repeat(plan)) {
    warn_changed_inputs(codes)
  }
  record <- record_versions(codes, envs, plan, settings)
  if (length(record$blocks[[1L]]$runs) >= fewest_rounds) {
    judged <- share_out_luck(record)
    new_comparison(record$profiles, "rounds", layout_drift, judged)
  } else {
    new_comparison(record$profiles, "few runs", few_runs_drift)
  }
}

warn_changed_inputs <- function(codes) {
  assigned <- lapply(codes, assigned_variables)
  changed <- unlist(lapply(seq_along(codes)[-1L], function(i) {
    intersect(input_variables(codes[[i]]), unlist(assigned[seq_len(i - 1L)]))
  }))
  if (length(changed) > 0L) {
    warn_proftree("inputs", paste(
      "One version changes %s before another reads it, so with `times = 1`",
      "they do not get the same input."
    ), quote_text(changed[[1L]]))
  }
}

# Seconds for each version.
default_target_time <- 2
default_longest_time <- 4

# Equal code differs by this much through accidents such as memory layout.
layout_drift <- 0.01

# Very few runs show little of how much runs vary.
few_runs_drift <- 0.25

#' @rdname prof_compare
#' @param x,y The old profile and the new one. A log counts as one run, so two
#'   logs must be of the same amount of work.
#' @param drift By what share the machine's speed may have differed between the
#'   two profiles.
#' @export
prof_diff <- function(x, y, drift = 0.1) {
  check_profile(x)
  check_profile(y)
  check_number(drift, 0, 10)
  profiles <- list(old = x, new = y)
  is_empty <- vapply(profiles, function(x) !has_own_samples(x), NA)
  if (any(is_empty)) {
    stop_argument(
      c("x", "y")[is_empty][[1L]],
      "a profile that has samples of its main process"
    )
  }
  # A log does not say which clock it has.
  if (x$view$real.time != y$view$real.time &&
        !is_from_log(x) && !is_from_log(y)) {
    stop_proftree("argument", paste(
      "One profile shows real time and the other CPU time.",
      "Make them agree with update(real.time =)."
    ))
  }
  judged <- profiles
  # Native frames that only one recorded would all seem to have appeared.
  if (has_native_frames(x) != has_native_frames(y)) {
    judged$old$view$native <- FALSE
  }
  new_comparison(profiles, "apart", drift, list(profiles = judged))
}

has_own_samples <- function(x) {
  duration <- x$samples$duration
  max(0, if (has_workers(x)) duration[!is_worker_sample(x)] else duration) > 0
}

quoted_versions <- function(...) {
  codes <- list(...)
  if (length(codes) == 1L && is.list(codes[[1L]])) {
    codes <- codes[[1L]]
  }
  lapply(codes, function(code) if (is.expression(code)) as_code(code) else code)
}

name_versions <- function(codes) {
  if (length(codes) < 2L) {
    stop_proftree("argument", paste(
      "Give two or more versions of the code,",
      "as in prof_compare(old = f(), new = g())."
    ))
  }
  name <- as_text(enc2utf8(names(codes) %||% character(length(codes))))
  is_unnamed <- is.na(name) | !nzchar(name)
  name[is_unnamed] <- vapply(codes[is_unnamed], code_label, "", width = 30L)
  # A misspelled argument lands here, and so does a wrapper's lazy one.
  is_call <- vapply(codes, is.call, NA)
  if (!all(is_call)) {
    stop_proftree(
      "argument", paste(
        "%s is neither an argument nor a call to time, such as f(x).",
        "Use `quoted = TRUE` for code that is in a variable."
      ),
      quote_text(name[!is_call][[1L]])
    )
  }
  stats::setNames(codes, number_duplicates(name))
}

number_duplicates <- function(name) {
  make.unique(ifelse(is_sole(name), name, paste0(name, " #", seq_along(name))))
}
