# Recent versions of the evaluate package strip source references from a knitr
# chunk before they run it. knitr still has the text, so code that is identical
# to some of it can have them back.

is_knitting <- function() {
  isTRUE(getOption("knitr.in.progress")) && isNamespaceLoaded("knitr")
}

parse_chunk <- function(lines, label) {
  lines <- as.character(lines)
  parse_quietly(lines, srcfilecopy(sprintf("<chunk %s>", label), lines))
}

is_same_code <- function(a, b) {
  identical(utils::removeSource(a), utils::removeSource(b))
}

# `code` as it is written in the current chunk, or else as it is.
with_chunk_source <- function(code) {
  if (!is_knitting() || !is.call(code) ||
        length(.Call(C_find_srcfiles, list(code))) > 0L) {
    return(code)
  }
  chunk <- knitr::opts_current$get()
  pending <- as.list(parse_chunk(chunk$code, chunk$label))
  while (length(pending) > 0L) {
    pending <- pending[vapply(pending, is.call, NA)]
    for (call in pending[lengths(pending) == length(code)]) {
      if (identical(call[[1L]], code[[1L]]) && is_same_code(call, code)) {
        return(call)
      }
    }
    pending <- do.call(c, lapply(pending, as.list))
  }
  code
}

# Replaces the functions that chunks have defined by copies with source. Returns
# the loans, for end_loans().
lend_chunk_sources <- function() {
  if (!is_knitting()) {
    return(list())
  }
  env <- knitr::knit_global()
  chunks <- knitr::knit_code$get()
  loans <- list()
  for (label in names(chunks)) {
    for (code in parse_chunk(chunks[[label]], label)) {
      loan <- new_loan(code, env)
      if (!is.null(loan)) {
        assign(loan$name, loan$copy, envir = env)
        loans[[length(loans) + 1L]] <- loan
      }
    }
  }
  loans
}

# NULL unless `code` defines a function that `env` has, with no source.
new_loan <- function(code, env) {
  if (!has_head(code, c("<-", "=")) || !is.name(code[[2L]]) ||
        !has_head(code[[3L]], "function")) {
    return(NULL)
  }
  name <- as.character(code[[2L]])
  original <- .Call(C_settled_value, env, code[[2L]])
  if (typeof(original) != "closure" || !is.null(attributes(original)) ||
        bindingIsLocked(name, env)) {
    return(NULL)
  }
  copy <- eval(code[[3L]], environment(original))
  if (is_same_code(copy, original)) {
    list(name = name, env = env, original = original, copy = copy)
  }
}

# What the profiled code has assigned since then stays.
end_loans <- function(loans) {
  for (loan in loans) {
    value <- .Call(C_settled_value, loan$env, loan$name)
    if (identical(value, loan$copy, ignore.srcref = FALSE) &&
          !bindingIsLocked(loan$name, loan$env)) {
      assign(loan$name, loan$original, envir = loan$env)
    }
  }
}
