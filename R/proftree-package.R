#' @section Where to start:
#' [prof_tree()] profiles code, and [prof_read()] reads a log that
#' [utils::Rprof()] wrote. `vignette("proftree")` finds and fixes a slow
#' function, and `vignette(package = "proftree")` lists the other guides.
#' @keywords internal
#' @useDynLib proftree, .registration = TRUE, .fixes = "C_"
"_PACKAGE"

# Base R has this only from 4.4 on.
`%||%` <- function(value, otherwise) {
  if (is.null(value)) otherwise else value
}
