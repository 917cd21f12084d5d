# What a piece of code reads, assigns and calls, as far as its text shows.

# Those that one of `codes` reads before it assigns them, and that one assigns.
overwritten_inputs <- function(codes) {
  assigned <- unlist(lapply(codes, assigned_variables))
  if (length(assigned) == 0L) {
    return(character())
  }
  intersect(unlist(lapply(codes, input_variables)), assigned)
}

# The same for one piece of code, but for those that guard a cache, as in
# `if (is.null(fit)) fit <- lm(y ~ x)`.
uncached_inputs <- function(code) {
  inputs <- overwritten_inputs(list(code))
  if (length(inputs) > 0L) setdiff(inputs, input_variables(code, "test"))
}

input_variables <- function(code, kinds = c("read", "test")) {
  uses <- variable_uses(code)
  names(uses)[!duplicated(names(uses)) & uses %in% kinds]
}

assigned_variables <- function(code) {
  if (any(assigning_calls %in% all.names(code))) {
    used_variables(code, c("assign", "replace"))
  }
}

used_variables <- function(code, kinds) {
  uses <- variable_uses(code)
  unique(names(uses)[uses %in% kinds])
}

assigning_calls <- c("<-", "=", "for")

# Each use of a variable, in order and by name: "read", "test" as the guard of
# a cache, "assign", or "replace" for an assignment to a part of it.
variable_uses <- function(code) {
  names <- kinds <- character()
  pending <- list(code)
  top <- 1L
  while (top > 0L) {
    if (is.call(pending[[top]])) {
      parts <- rev(evaluated_parts(pending[[top]]))
      pending[top - 1L + seq_along(parts)] <- parts
      top <- top + length(parts)
    } else if (inherits(pending[[top]], c("name", "proftree_use"))) {
      names[[length(names) + 1L]] <- as.character(pending[[top]])
      kinds[[length(names)]] <- attr(pending[[top]], "kind") %||% "read"
    }
    top <- top - 1L
  }
  stats::setNames(kinds, names)[nzchar(names)]
}

new_use <- function(name, kind) {
  structure(name, class = "proftree_use", kind = kind)
}

# A call's parts in the order of their use. Names that are not merely read are
# from new_use().
evaluated_parts <- function(call) {
  parts <- unname(as.list(call))
  head <- if (is.name(parts[[1L]])) as.character(parts[[1L]]) else ""
  if (head %in% c("function", "quote", "~")) {
    return(list())
  }
  if (head %in% c("$", "@")) {
    return(parts[2L])
  }
  if (!head %in% c("if", assigning_calls) || length(parts) < 3L) {
    return(parts)
  }
  if (head == "if") {
    return(c(lapply(cache_guard(parts[[2L]]), new_use, "test"), parts))
  }
  # Assigning to a part of a variable reads the rest of it.
  replaced <- if (is.call(parts[[2L]])) parts[2L]
  kind <- if (is.null(replaced)) "assign" else "replace"
  target <- lapply(utils::head(all.vars(parts[[2L]]), 1L), new_use, kind)
  c(parts[3L], replaced, target, parts[-(1:3)])
}

# The `x` in a condition such as `x`, `!x` or `is.null(x$y)`.
cache_guard <- function(condition) {
  is_guard <- all(
    all.names(condition) %in%
      c(all.vars(condition), "!", "(", "$", "is.null", "is.na")
  )
  if (is_guard) utils::head(all.vars(condition), 1L)
}

# The calls to `name` that are outside any function that the code defines.
find_calls <- function(code, name) {
  found <- list()
  pending <- if (name %in% all.names(code)) list(code)
  while (length(pending) > 0L) {
    pending <- Filter(is.call, pending)
    found <- c(found, pending[vapply(pending, has_head, NA, name)])
    pending <- pending[!vapply(pending, has_head, NA, "function")]
    pending <- do.call(c, lapply(pending, as.list))
  }
  found
}

has_head <- function(code, names) {
  is.call(code) && is.name(code[[1L]]) && as.character(code[[1L]]) %in% names
}
