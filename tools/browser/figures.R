# Writes the pages that figures.js takes pictures of.
# Usage: Rscript figures.R folder
library(proftree, warn.conflicts = FALSE)
page <- function(name) file.path(commandArgs(TRUE)[[1L]], paste0(name, ".html"))
source("tools/browser/workload.R", keep.source = TRUE)

orders <- make_orders(1:50)
invisible(report())
prof_write(prof_tree(report(), times = 1L), page("script"))

resample <- function(rounds) replicate(rounds, bootstrap(orders))
forked <- prof_tree(
  parallel::mclapply(1:2, resample, mc.cores = 2L), times = 1L
)
prof_write(forked, page("workers"))

orders_at_once <- function(prices) {
  data.frame(id = 1:500, price = sample(prices, 500, replace = TRUE))
}
comparison <- prof_compare(
  old = bootstrap(make_orders(1:50)), new = bootstrap(orders_at_once(1:50)),
  times = 10L
)
prof_write(comparison, page("comparison"))
