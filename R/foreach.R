# foreach sends its workers only the variables of the very environment that it
# is called in, and a repeat's is a child of the one that has them.

# The environment for repeats of `code` to inherit from: `parent`, or a child of
# it whose `%dopar%` also sends what the real run in `env` sent.
with_foreach_exports <- function(code, env, parent) {
  operator <- if ("%dopar%" %in% all.names(code)) get0("%dopar%", env)
  if (!isNamespaceLoaded("foreach") ||
        !identical(operator, foreach::`%dopar%`)) {
    return(parent)
  }
  bodies <- lapply(find_calls(code, "%dopar%"), `[[`, 3L)
  exports <- lapply(bodies, sent_variables, stand_ins(env))
  child <- new.env(parent = parent)
  # Editing a copy adds no frame to the tree, as a wrapper would.
  loop <- as.name(names(formals(operator))[[1L]])
  loop_body <- as.name(names(formals(operator))[[2L]])
  body(operator) <- bquote({
    if (identical(parent.env(parent.frame()), .(child))) {
      is_this <- vapply(.(bodies), identical, NA, substitute(.(loop_body)))
      .(loop)$export <- c(.(loop)$export, setdiff(
        unlist(.(exports)[is_this]), c(.(loop)$noexport, .(loop)$argnames)
      ))
    }
    .(body(operator))
  })
  child$`%dopar%` <- compiler::cmpfun(operator)
  child
}

# foreach's search forces arguments, so it is given a likeness of `env`. What is
# still lazy is left out: the real run cannot have sent it.
stand_ins <- function(env) {
  likeness <- new.env()
  for (name in names(env)[!vapply(names(env), is_lazy, NA, env)]) {
    value <- .Call(C_settled_value, env, name)
    is_local <- is.function(value) && identical(environment(value), env)
    likeness[[name]] <- if (is_local) `environment<-`(value, likeness)
  }
  likeness
}

sent_variables <- function(body, env) {
  sent <- new.env()
  foreach::getexports(body, sent, env)
  names(sent)
}
