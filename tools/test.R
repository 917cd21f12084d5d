# Installs the packages that the tests use, builds this checkout in a temporary
# library, and runs the tests: all, or those whose file names match a pattern.
#   Rscript tools/test.R [pattern]
script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
# Rscript writes a space in the script's path as ~+~.
root <- dirname(dirname(normalizePath(gsub("~+~", " ", script, fixed = TRUE))))
source(file.path(root, "tools", "setup.R"))

lacking <- install_lacking(required_versions(root, c("Imports", "Suggests")))
stop_if_lacking(intersect(lacking, c("testthat", "withr")))

folder <- tempfile("library")
dir.create(folder)
message("Building proftree for ", R.version.string)
install_proftree(root, folder)
use_library(folder)

counts <- run_tests(root, filter = commandArgs(TRUE)[1L])
if (length(lacking) > 0L) {
  cat("Could not install, so did not test with:", toString(lacking), "\n")
}
report_tests(counts)
