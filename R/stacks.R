# Questions about a profile's raw stacks.

# The name of each stack's innermost function.
stack_names <- function(x) {
  x$functions$name[x$frames$fun][x$stacks$frame]
}

# Whether each stack's innermost frame is one of these functions.
is_call_to <- function(x, names) {
  (x$frames$fun %in% which(x$functions$name %in% names))[x$stacks$frame]
}

# The stacks that end in one of these functions.
stacks_of <- function(x, names) {
  which(if (any(x$functions$name %in% names)) is_call_to(x, names) else FALSE)
}

# The stacks at which the workers' branch starts.
workers_stacks <- function(x) {
  stacks <- stacks_of(x, workers_name)
  stacks[x$stacks$parent[stacks] == 0L]
}

# Whether each stack is one of these, or inside one.
is_in_stacks <- function(x, stacks) {
  parent <- x$stacks$parent
  is_under(parent, replace(logical(length(parent)), stacks, TRUE))
}

# Whether each stack ends in a collection; stack `i` is at `i + 1`.
is_gc_stack <- function(x) {
  c(FALSE, is_call_to(x, "<GC>"))
}

# Whether each stack has one of these functions; stack `i` is at `i + 1`.
is_in_call <- function(x, names) {
  stacks <- stacks_of(x, names)
  if (length(stacks) == 0L) {
    return(logical(length(x$stacks$parent) + 1L))
  }
  c(FALSE, is_in_stacks(x, stacks))
}

# The same for each sample.
is_in_function <- function(x, names) {
  is_in_call(x, names)[x$samples$stack + 1L]
}
