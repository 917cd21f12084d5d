# Repeats must do the work that the real run did. But the real run of
# `x <- sort(x)` would leave them a sorted vector, and in a child environment
# `x[1] <- 0` would first copy all of `x`.

# Below this, a repeat's copy costs less than stopping the clock to make it.
least_private_bytes <- 1e5

# Unless repeats were asked for, memory is not spent on holding more.
most_held_bytes <- 1e8

# Keeps the variables `names`, running code to get one only if `is_eager`.
# Returns the child `env` that has them, and the bytes of those of which each
# repeat needs a `private` copy, since the real run changes them in place.
hold_inputs <- function(names, codes, env, is_eager = FALSE) {
  names <- Filter(function(name) exists(name, env), names)
  if (length(names) == 0L) {
    return(list(env = env))
  }
  held <- new.env(parent = env)
  for (name in names[vapply(names, is_lazy, NA, env, inherits = TRUE)]) {
    hold_lazy(name, env, held, is_eager)
  }
  names <- names[!vapply(names, is_lazy, NA, env, inherits = TRUE)]
  # Or those that have just been forced would count as shared.
  rm(list = intersect(names, names(held)), envir = held)
  replaced <- intersect(names, unlist(lapply(codes, used_variables, "replace")))
  bytes <- variable_bytes(replaced, env, is_unshared = TRUE)
  copy_variables(replaced[bytes > 0], env, held)
  for (name in setdiff(names, replaced[bytes > 0])) {
    held[[name]] <- get(name, env)
  }
  list(env = held, held = held, private = bytes[bytes >= least_private_bytes])
}

hold_lazy <- function(name, env, held, is_eager) {
  if (is_eager) {
    # If it has no value, the code is left to say so.
    try(is.null(held[[name]] <- get(name, env)), silent = TRUE)
  } else if (!is_bound(name, env)) {
    delayedAssign(name, get(name, parent.env(env)), assign.env = held)
  }
  NULL
}

# Or R would copy what was held when the user next changed it.
release_inputs <- function(inputs) {
  if (!is.null(inputs$held)) {
    rm(list = names(inputs$held), envir = inputs$held)
  }
}

is_bound <- function(name, env) {
  exists(name, env, inherits = FALSE)
}

# Whether getting a variable would run code: an argument's or an active
# binding's. One that `inherits` must exist.
is_lazy <- function(name, env, inherits = FALSE) {
  while (inherits && !is_bound(name, env)) {
    env <- parent.env(env)
  }
  .Call(C_is_lazy, env, name)
}

# For variables of `env` itself, counted until past `most_held_bytes`.
variable_bytes <- function(names, env, is_unshared = FALSE) {
  vapply(names, function(name) {
    .Call(C_variable_bytes, env, name, is_unshared, most_held_bytes)
  }, 0)
}

copy_variables <- function(names, from, to) {
  for (name in names) {
    .Call(C_copy_variable, from, name, to)
  }
}
