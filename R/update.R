#' Change how a profile is shown
#'
#' A profile always holds its raw stacks and both clocks. These settings only
#' choose the view that every table, picture and export uses, so any of them can
#' be undone. `prof_invert()` turns the tree bottom up, or back again: the
#' root's children are then the functions that spent the time, with their
#' callers below them.
#'
#' @param object,x A profile.
#' @param real.time `TRUE` for real time in `total` and `self`, `FALSE` for CPU
#'   time.
#' @param collapse.recursion Whether `Recall` goes, and a block of up to 64
#'   frames that repeats becomes one copy: `f g f g h` is `f g h`.
#' @param simplify Whether to fold the inner frames of S3, S4 and S7 dispatch,
#'   [tryCatch()] and its relatives, [eval()], [source()] and pipes into their
#'   callers, and R's compiler into one `<compile>` leaf. Their time is kept.
#' @param native Whether to show native frames, where they were recorded.
#' @param ... Must be empty.
#' @return A `prof_tree`.
#' @examples
#' p <- prof_tree(try(lm(mpg ~ ., mtcars)), target.time = 0.2)
#' update(p, simplify = FALSE)
#' update(p, real.time = FALSE)
#' prof_invert(p)
#' @importFrom stats update
#' @export
update.prof_tree <- function(object, real.time = NULL,
                             collapse.recursion = NULL, simplify = NULL,
                             native = NULL, ...) {
  check_profile(object)
  check_dots_empty(...)
  settings <- list(
    real.time = real.time, collapse.recursion = collapse.recursion,
    simplify = simplify, native = native
  )
  for (name in names(settings)) {
    if (!is.null(settings[[name]])) {
      check_flag(settings[[name]], name)
      object$view[[name]] <- as.vector(settings[[name]])
    }
  }
  if (!object$view$real.time && is.null(object$samples$cpu)) {
    stop_proftree("not_recorded", paste(
      "This profile has one clock, as a log and R's own timer do.",
      "For CPU time, record with prof_tree(real.time = FALSE)."
    ))
  }
  object
}

#' @rdname update.prof_tree
#' @export
prof_invert <- function(x) {
  check_profile(x)
  x$view$inverted <- !x$view$inverted
  x
}
