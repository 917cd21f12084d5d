# Checks of arguments. Each names the argument as its caller wrote it.

stop_argument <- function(name, requirement) {
  stop_proftree("argument", "`%s` must be %s.", name, requirement)
}

check_flag <- function(value, name = deparse(substitute(value))) {
  if (!isTRUE(value) && !isFALSE(value)) {
    stop_argument(name, "TRUE or FALSE")
  }
}

is_string <- function(value) {
  is.character(value) && length(value) == 1L && !is.na(value)
}

check_string <- function(value, name = deparse(substitute(value))) {
  if (!is_string(value) || !nzchar(value)) {
    stop_argument(name, "one string that is not empty")
  }
}

check_choice <- function(value, choices, name = deparse(substitute(value))) {
  if (!is_string(value) || !value %in% choices) {
    stop_argument(name, paste("one of", toString(quote_text(choices))))
  }
}

is_number <- function(value) {
  is.numeric(value) && length(value) == 1L && !is.na(value)
}

# `max` may be Inf to allow that value.
check_number <- function(value, min = 0, max = .Machine$double.xmax,
                         whole = FALSE, name = deparse(substitute(value))) {
  if (is_number(value) && value >= min && value <= max &&
        (!whole || value == trunc(value))) {
    return(invisible())
  }
  bounds <- vapply(c(min, max), format, "", scientific = FALSE)
  stop_argument(name, paste(
    if (whole) "a whole number" else "a number",
    if (max >= .Machine$integer.max) {
      sprintf("of %s or more", bounds[[1L]])
    } else {
      sprintf("from %s to %s", bounds[[1L]], bounds[[2L]])
    }
  ))
}

# A misspelled argument would otherwise vanish into a method's dots.
check_dots_empty <- function(...) {
  if (...length() > 0L) {
    name <- c(...names(), "")[[1L]]
    stop_proftree(
      "argument", "Unknown argument%s.",
      if (is.na(name) || !nzchar(name)) "" else paste0(" ", quote_text(name))
    )
  }
}

check_file <- function(path) {
  if (!file.exists(path) || dir.exists(path)) {
    stop_proftree("file", "There is no file %s.", quote_text(path))
  }
}

# file.path() refuses a name that is not valid in the locale.
full_path <- function(path) {
  paste(normalizePath(dirname(path)), basename(path), sep = "/")
}

check_installed <- function(package, purpose) {
  if (!requireNamespace(package, quietly = TRUE)) {
    stop_proftree(
      "missing_package",
      "%s needs the %s package. Get it with install.packages(\"%s\").",
      purpose, package, package
    )
  }
}
