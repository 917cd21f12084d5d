#' @rdname prof_tree
#' @export
profile <- function(expr, real.time = TRUE, ...) {
  call <- sys.call()
  frame <- parent.frame()
  named <- names(match.call(function(...) NULL, call, envir = frame))
  named <- setdiff(named, "")
  if (any(named %in% names(formals(prof_tree))) || nargs() == 0L) {
    call[[1L]] <- quote(proftree::prof_tree)
    return(do.call(identity, list(call), envir = frame))
  }
  if (missing(expr)) {
    return(stats::profile(...))
  }
  # Arguments without names may be meant for either function.
  is_flag <- isTRUE(real.time) || isFALSE(real.time)
  if (length(named) == 0L && is_flag) {
    code <- substitute(expr)
    x <- record_code(
      code, frame_that_wrote(code, sys.nframe()), new_plan(...),
      new_settings(real.time),
      abandon_if = has_profile_method
    )
    if (inherits(x, "prof_tree")) {
      return(x)
    }
    expr <- x$value
  } else if (!has_profile_method(expr)) {
    check_flag(real.time)
    check_dots_empty(...)
  }
  if (missing(real.time)) {
    stats::profile(expr, ...)
  } else {
    stats::profile(expr, real.time, ...)
  }
}

has_profile_method <- function(value) {
  is_method <- function(class) {
    !is.null(utils::getS3method("profile", class, TRUE, asNamespace("stats")))
  }
  any(vapply(.class2(value), is_method, NA))
}
