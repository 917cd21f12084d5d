# Called before recording `code`, a list of expressions, in `env`.
hold_sources <- function(code, env) {
  NULL
}

# Called when recording ends, however it ends.
release_sources <- function(sources) {
  invisible()
}

# `sources` is NULL for a log.
attach_sources <- function(x, sources, written = NULL) {
  x
}
