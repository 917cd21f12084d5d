#' @keywords internal
#' @useDynLib proftree, .registration = TRUE, .fixes = "C_"
"_PACKAGE"

# Base R has this only from 4.4 on.
`%||%` <- function(value, otherwise) {
  if (is.null(value)) otherwise else value
}
