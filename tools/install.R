# Installs proftree from this checkout, with what it needs, and profiles an
# example.
#   Rscript tools/install.R
script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
# Rscript writes a space in the script's path as ~+~.
root <- dirname(dirname(normalizePath(gsub("~+~", " ", script, fixed = TRUE))))
source(file.path(root, "tools", "setup.R"))

folder <- writable_library()
message("Installing proftree in ", folder)
install_proftree(root, folder)

library(proftree, warn.conflicts = FALSE)
bootstrap <- function(data, times) {
  for (i in seq_len(times)) {
    resampled <- data[sample(nrow(data), replace = TRUE), ]
    summary(lm(mpg ~ wt + hp, resampled))
  }
}
cat("\n> prof_tree(bootstrap(mtcars, 100))\n")
prof_tree(bootstrap(mtcars, 100))
