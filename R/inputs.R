# Repeats must do the work that the real run did. But the real run of
# `x <- sort(x)` would leave them a sorted vector, and in a child environment
# `x[1] <- 0` would first copy all of `x`.

# Below this, a repeat's copy costs less than stopping the clock to make it.
least_private_bytes <- 1e5

# Unless repeats were asked for, memory is not spent on holding more.
most_held_bytes <- 1e8

# Keeps variables that `codes` read and then assign. Returns their `names`, the
# child `env` that has them, and those of which each repeat needs a `private`
# copy, since the real run changes them in place.
hold_inputs <- function(names, codes, env) {
  names <- Filter(function(name) exists(name, env), names)
  if (length(names) == 0L) {
    return(list(env = env))
  }
  in_place <- Filter(
    function(name) .Call(C_is_unshared, env, name),
    intersect(names, unlist(lapply(codes, used_variables, "replace")))
  )
  held <- new.env(parent = env)
  copy_variables(in_place, env, held)
  lapply(setdiff(names, in_place), hold_variable, env, held)
  is_large <- variable_bytes(in_place, env) >= least_private_bytes
  list(names = names(held), env = held, private = in_place[is_large])
}

hold_variable <- function(name, env, held) {
  if (is_bound(name, env)) {
    # If it has no value, the code is left to say so.
    try(held[[name]] <- get(name, env), silent = TRUE)
  } else {
    delayedAssign(name, get(name, parent.env(env)), assign.env = held)
  }
  NULL
}

is_bound <- function(name, env) {
  exists(name, env, inherits = FALSE)
}

# Whether getting a variable of `env` itself would run code.
is_lazy <- function(name, env) {
  .Call(C_is_lazy, env, name)
}

# Why holding these would cost too much or change what the code does, or NULL.
holding_problem <- function(names, env) {
  calls <- Filter(function(name) {
    is_lazy(name, env) && is.call(do.call(substitute, list(as.name(name), env)))
  }, names)
  if (length(calls) > 0L) {
    paste(quote_text(calls[[1L]]), "before that argument has been evaluated")
  } else if (sum(variable_bytes(names, env)) > most_held_bytes) {
    paste("over", format_bytes(most_held_bytes), "of its inputs")
  }
}

# Only what `env` itself holds counts, and no argument is evaluated.
variable_bytes <- function(names, env) {
  vapply(names, function(name) {
    as.double(utils::object.size(.Call(C_settled_value, env, name)))
  }, 0)
}

copy_variables <- function(names, from, to) {
  for (name in names) {
    .Call(C_copy_variable, from, name, to)
  }
}

# Calls `run(env)` with the environment for one repeat of `task`.
with_repeat_env <- function(task, run) {
  inputs <- task$inputs
  if (task$needs_own_env) {
    env <- task$env
    names <- union(assigned_variables(task$code), inputs$names)
    restore <- set_aside(names, env)
    on.exit(restore())
    list2env(mget(as.character(inputs$names), inputs$env), env)
  } else {
    env <- new.env(parent = inputs$env)
  }
  copy_variables(inputs$private, inputs$env, env)
  run(env)
}

# foreach sends its workers only the variables of the very environment that it
# is called in, so such code is repeated there.
needs_own_env <- function(code) {
  any(c("%dopar%", "%dorng%") %in% all.names(code))
}

# Returns a function that puts these variables of `env` back as they are now.
set_aside <- function(names, env) {
  present <- Filter(function(name) is_bound(name, env), as.character(names))
  is_assignable <- function(name) {
    !is_lazy(name, env) && !bindingIsLocked(name, env)
  }
  values <- mget(Filter(is_assignable, present), env)
  function() {
    rm(list = intersect(setdiff(names, present), names(env)), envir = env)
    list2env(values, env)
  }
}
