#' Find where code spends its time
#'
#' `prof_tree()` runs code under a sampling profiler and returns its call tree.
#' **Quick code is run many times.** Only the first run assigns your variables
#' or prints, but other effects, such as writing a file, changing an
#' environment, `<<-` or data.table's `:=`, happen on every run. Use `times = 1`
#' to run the code exactly once.
#'
#' @section Evaluation:
#' Unless `times` is given, the code runs once. If that took half of
#' `target.time` or more, it is the profile. If not, it was a warm-up, which
#' `prof_filter(x, run = "first")` returns, and the code repeats for
#' `target.time`.
#'
#' The first run is the real one: its assignments, output, warnings and random
#' numbers happen in `eval.frame` as they would without the profiler. Each
#' repeat is silent and has a fresh child environment, and `.Random.seed` is put
#' back afterwards. Code with a loop in it is compiled, as R does at top level.
#'
#' Repeats do the same work as the first run. A variable that the code itself
#' reads and then assigns, as in `x <- sort(x)`, has its value from before,
#' whatever `<<-` does to the original. A cache, as in
#' `if (is.null(fit)) fit <- f()`, stays filled. A variable of 100 kB or more
#' that is changed in place, as by `x[i] <- 0`, is copied before each repeat,
#' outside the clock. Stopping the clock adds about 10 microseconds to each.
#'
#' What is kept counts in the peak heap. If it is over 100 MB, an active binding
#' or an argument that was not evaluated yet, the code runs once unless you give
#' `times`. The last two are never kept, so [force()] such an argument first.
#' Code that asks about its function's call, as [missing()] and [parent.frame()]
#' do, needs `times = 1`.
#'
#' An error or an interrupt reaches you unchanged, and `prof_last()` then has
#' the profile up to that point.
#'
#' @section profile():
#' `profile()` is `prof_tree()` by another name. It masks [stats::profile()], so
#' a call that names none of these arguments, and whose value has a method for
#' that generic, is evaluated once and handed to it.
#'
#' @param expr The code to profile.
#' @param real.time `TRUE` to show real time, waiting included; `FALSE` for CPU
#'   time. Both are recorded, and [update()][update.prof_tree] switches between
#'   them. Under `FALSE` a waiting thread is left alone, so waits are all under
#'   `<waiting>` rather than under their calls.
#' @param target.time For how many seconds to repeat quick code.
#' @param times An exact number of runs, all of which are in the profile.
#' @param interval The mean seconds between samples, from 0.0001 to 60. The
#'   default starts at 0.001 and grows in a long run: see [proftree-sampler].
#' @param gc When to collect garbage before a run: `"auto"` if a run takes 250
#'   ms or more, `TRUE` always, `FALSE` never. These collections are in no
#'   figure. `"torture"` runs the code under [gctorture()] with the compiler
#'   off, which is very slow and makes times meaningless, but gives memory for
#'   each line of small code.
#' @inheritParams update.prof_tree
#' @param file A path to also write an Rprof log to. It must not exist yet.
#' @param quoted Whether `expr` is already quoted, as by [quote()] or [parse()].
#' @param eval.frame The environment to run the code in.
#' @param verbose Whether to show a progress bar during repeats.
#' @param workers `TRUE` also profiles forked workers, and `FALSE` none. For a
#'   cluster, future or mirai, see [prof_workers()].
#' @param native Whether to record C, C++ and Fortran frames too: see
#'   [proftree-native].
#' @param ... For `profile()`, other arguments of `prof_tree()`.
#' @return A `prof_tree`. `prof_last()` returns the latest one that was
#'   recorded, or `NULL` if there is none.
#' @seealso [print.prof_tree()] and [prof_tables] to read the result,
#'   [prof_start()] for a stretch of work, and [proftree-sampler] for what each
#'   platform can record.
#' @examples
#' grow <- function(n) {
#'   rows <- NULL
#'   for (i in seq_len(n)) rows <- rbind(rows, data.frame(i = i))
#'   Sys.sleep(0.02)
#'   rows
#' }
#' p <- prof_tree(grow(200), target.time = 0.3)
#' p
#' head(as.data.frame(p))
#' @export
prof_tree <- function(expr, real.time = TRUE, target.time = 1, times = NULL,
                      interval = NULL, gc = "auto", collapse.recursion = TRUE,
                      simplify = TRUE, file = NULL, quoted = FALSE,
                      eval.frame = parent.frame(), verbose = interactive(),
                      workers = TRUE, native = FALSE) {
  check_flag(quoted)
  if (missing(expr)) {
    stop_argument("expr", "the code to profile")
  }
  code <- if (quoted) as_code(expr) else substitute(expr)
  if (missing(eval.frame) && !quoted) {
    eval.frame <- frame_that_wrote(code, sys.nframe())
  }
  check_environment(eval.frame)
  plan <- new_plan(target.time, times, gc, verbose)
  settings <- new_settings(
    real.time, interval, collapse.recursion, simplify, workers, native,
    torture = identical(gc, "torture")
  )
  file <- reserve_log(file)
  x <- record_code(code, eval.frame, plan, settings)
  write_reserved_log(x, file)
  x
}

#' @rdname prof_tree
#' @export
prof_last <- function() {
  session$last
}

as_code <- function(expr) {
  if (is.expression(expr)) {
    block <- as.call(c(as.name("{"), as.list(expr)))
    references <- attr(expr, "srcref")
    if (length(references) > 0L) {
      # The brace has a reference of its own, before the statements'.
      attr(block, "srcref") <- c(references[1L], references)
      attr(block, "srcfile") <- attr(expr, "srcfile")
    }
    return(block)
  }
  if (!is.language(expr)) {
    stop_argument("expr", "a call or an expression when `quoted` is TRUE")
  }
  expr
}

# Code that came through a wrapper's dots belongs to the wrapper's caller.
frame_that_wrote <- function(code, frame) {
  parents <- sys.parents()
  repeat {
    arguments <- as.list(sys.call(frame))[-1L]
    is_passed_on <- !any(vapply(arguments, identical, NA, code)) &&
      any(vapply(arguments, identical, NA, quote(...)))
    caller <- do.call(parent.frame, list(), envir = sys.frame(frame))
    if (!is_passed_on || parents[[frame]] %in% c(0L, frame)) {
      return(caller)
    }
    frame <- parents[[frame]]
  }
}

check_environment <- function(value, name = deparse(substitute(value))) {
  if (!is.environment(value)) {
    stop_argument(name, "an environment")
  }
}

# Returns a full path, since the profiled code may change directory.
reserve_log <- function(file) {
  if (is.null(file)) {
    return(NULL)
  }
  check_string(file)
  if (file.exists(file)) {
    stop_proftree(
      "file", "%s exists already, and is never overwritten.", quote_text(file)
    )
  }
  path <- writable_path(file)
  if (file.access(dirname(path), 2L) != 0L) {
    stop_writing(file, "Its folder is read-only.")
  }
  path
}

write_reserved_log <- function(x, file) {
  if (is.null(file)) {
    return()
  }
  if (file.exists(file)) {
    stop_proftree(
      "file", "%s appeared while the code ran. prof_last() has the profile.",
      quote_text(file)
    )
  }
  prof_write(x, file, "rprof")
}
