# Repeats must do the work that the real run did. But the real run of
# `x <- sort(x)` would leave them a sorted vector, and in a child environment
# `x[1] <- 0` would first copy all of `x`.

# Below this, a repeat's copy costs less than stopping the clock to make it.
least_private_bytes <- 1e5

# Unless repeats were asked for, memory is not spent on holding more.
most_held_bytes <- 1e8

# Keeps the variables `names`, but for any that getting would run code. Returns
# the child `env` that has them, the `names` there, and those of which each
# repeat needs a `private` copy, since the real run changes them in place.
hold_inputs <- function(names, codes, env) {
  names <- Filter(function(name) {
    !is_lazy(name, env) && exists(name, env)
  }, names)
  if (length(names) == 0L) {
    return(list(env = env))
  }
  replaced <- intersect(names, unlist(lapply(codes, used_variables, "replace")))
  bytes <- variable_bytes(replaced, env, is_unshared = TRUE)
  held <- new.env(parent = env)
  copy_variables(replaced[bytes > 0], env, held)
  lapply(setdiff(names, names(held)), hold_variable, env, held)
  list(
    env = held, names = names, private = replaced[bytes >= least_private_bytes]
  )
}

hold_variable <- function(name, env, held) {
  if (is_bound(name, env)) {
    held[[name]] <- get(name, env)
  } else {
    delayedAssign(name, get(name, parent.env(env)), assign.env = held)
  }
  NULL
}

# Or R would copy what was held when the user next changed it.
release_inputs <- function(inputs) {
  if (length(inputs$names) > 0L) {
    rm(list = inputs$names, envir = inputs$env)
  }
}

is_bound <- function(name, env) {
  exists(name, env, inherits = FALSE)
}

# Whether getting a variable of `env` itself would run code.
is_lazy <- function(name, env) {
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
