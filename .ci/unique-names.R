# R silently keeps the last of two definitions. The tests' helpers count too,
# as they would hide the package's functions from the tests.
defined_in <- function(file) {
  is_definition <- function(code) {
    is.call(code) && identical(code[[1L]], quote(`<-`)) && !is.call(code[[2L]])
  }
  definitions <- Filter(is_definition, as.list(parse(file)))
  name <- vapply(definitions, function(code) as.character(code[[2L]]), "")
  data.frame(name, file = rep(file, length(name)))
}

files <- Sys.glob(c("R/*.R", "tests/testthat/helper*.R"))
defined <- do.call(rbind, lapply(files, defined_in))
twice <- defined[defined$name %in% defined$name[duplicated(defined$name)], ]
if (nrow(twice) > 0L) {
  print(twice[order(twice$name), ], row.names = FALSE)
  stop("These names are defined more than once.", call. = FALSE)
}
