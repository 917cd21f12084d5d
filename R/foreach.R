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
  exports <- new.env()
  for (loop in find_calls(code, "%dopar%")) {
    try(foreach::getexports(loop[[3L]], exports, env), silent = TRUE)
  }
  # Editing a copy adds no frame to the tree, as a wrapper would.
  loop <- as.name(names(formals(operator))[[1L]])
  body(operator) <- bquote({
    .(loop)$export <- c(.(loop)$export, setdiff(
      .(names(exports)), c(.(loop)$noexport, .(loop)$argnames)
    ))
    .(body(operator))
  })
  list2env(list(`%dopar%` = compiler::cmpfun(operator)), parent = parent)
}
