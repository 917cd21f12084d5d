# The real run of `x <- sort(x)` would leave every repeat a sorted vector. So
# the variables that the versions read and also assign are kept as they were.

# An environment like `env` that keeps the present values of `names`.
hold_inputs <- function(env, names) {
  held <- list()
  for (name in names) {
    # If it is not there, the code is left to say so.
    held <- tryCatch(
      replace(held, name, list(get(name, env))),
      error = function(condition) held
    )
  }
  if (length(held) > 0L) list2env(held, parent = env) else env
}

overwritten_inputs <- function(codes) {
  uses <- lapply(codes, variable_uses)
  read_first <- lapply(uses, function(use) {
    names(use)[!duplicated(names(use)) & !use]
  })
  assigned <- lapply(uses, function(use) names(use)[use])
  intersect(unlist(read_first), unlist(assigned))
}

# Each use of a variable, in order and by name: whether it is an assignment.
variable_uses <- function(code) {
  uses <- logical()
  pending <- list(code)
  while (length(pending) > 0L) {
    if (is.call(pending[[1L]])) {
      pending <- c(evaluated_parts(pending[[1L]]), pending[-1L])
    } else {
      is_target <- inherits(pending[[1L]], "target")
      if (is_target || is.name(pending[[1L]])) {
        uses <- c(uses, stats::setNames(is_target, as.character(pending[[1L]])))
      }
      pending <- pending[-1L]
    }
  }
  uses[nzchar(names(uses))]
}

# A call's parts in the order of their use. The name that it assigns to is a
# string of class `target`.
evaluated_parts <- function(call) {
  parts <- unname(as.list(call))
  head <- if (is.name(parts[[1L]])) as.character(parts[[1L]]) else ""
  if (head %in% c("function", "quote", "~")) {
    return(list())
  }
  if (head %in% c("$", "@")) {
    return(parts[2L])
  }
  if (!head %in% c("<-", "=", "for") || length(parts) < 3L) {
    return(parts)
  }
  # Assigning to a part of a variable reads the rest of it.
  replaced <- if (is.call(parts[[2L]])) parts[2L]
  target <- structure(all.vars(parts[[2L]])[1L], class = "target")
  c(parts[3L], replaced, if (!is.na(target)) list(target), parts[-(1:3)])
}
