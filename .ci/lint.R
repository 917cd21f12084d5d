# Lints the files given. proftree must be installed.
#
# lintr looks names up in the package and on the search path, so it is shown
# what else a file can see when it runs.
companions <- list(
  "^tests/" = c(Sys.glob("tests/testthat/helper*.R"), "inst/workloads/build.R"),
  "^inst/benchmarks/" = c("inst/benchmarks/common.R", "inst/workloads/build.R"),
  "^tools/" = c("tools/setup.R", "inst/workloads/build.R")
)

# The names that files assign at top level, without running them.
stand_ins <- function(files) {
  found <- new.env()
  for (code in unlist(lapply(files, function(file) as.list(parse(file))))) {
    if (is.call(code) && identical(code[[1L]], quote(`<-`))) {
      found[[deparse(code[[2L]])[[1L]]]] <- function(...) NULL
    }
  }
  found
}

lint_file <- function(file) {
  applies <- vapply(names(companions), grepl, NA, file)
  visible <- stand_ins(unlist(companions[applies]))
  if (startsWith(file, "tests/")) {
    for (name in getNamespaceExports("testthat")) {
      visible[[name]] <- getExportedValue("testthat", name)
    }
  }
  attach(visible, name = "companions", warn.conflicts = FALSE)
  on.exit(detach("companions"))
  lints <- as.data.frame(lintr::lint(file))
  sprintf(
    "%s:%d:%d: [%s] %s", file, lints$line_number, lints$column_number,
    lints$linter, lints$message
  )
}

invisible(loadNamespace("proftree"))
problems <- unlist(lapply(commandArgs(TRUE), lint_file))
writeLines(problems)
quit(status = as.integer(length(problems) > 0L))
