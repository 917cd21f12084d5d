# Draws man/figures/plot*.png. Run it from the package's folder on a quiet
# machine, with proftree and lme4 installed: Rscript tools/plot-figures.R
library(proftree, warn.conflicts = FALSE)

download_data <- function() {
  Sys.sleep(0.08)
  lme4::sleepstudy
}

resample_by_row <- function(data) {
  out <- NULL
  for (i in sample(nrow(data), 500L, replace = TRUE)) {
    out <- rbind(out, data[i, ])
  }
  out
}

resample_at_once <- function(data) {
  data[sample(nrow(data), 500L, replace = TRUE), ]
}

fit_models <- function(data) {
  for (i in 1:6) {
    lme4::lmer(Reaction ~ Days + (Days | Subject), data)
  }
}

check_results <- function(data) {
  for (i in 1:60) stats::lm(Reaction ~ Days, data)
}

analysis <- function() {
  data <- download_data()
  data <- resample_by_row(data)
  fit_models(data)
}

revised <- function() {
  data <- download_data()
  data <- resample_at_once(data)
  fit_models(data)
  check_results(data)
}

draw <- function(name, x, ..., height = 3.6) {
  path <- file.path("man", "figures", paste0(name, ".png"))
  dir.create(dirname(path), showWarnings = FALSE)
  grDevices::png(path, 8.5, height, units = "in", res = 110)
  on.exit(grDevices::dev.off())
  plot(x, ...)
}

set.seed(1L)
invisible(replicate(3L, c(analysis(), revised())))
p <- prof_tree(analysis(), times = 1L)
draw("plot-icicle", p, depth = 11L)
draw("plot-flame", p, "flame", measure = "alloc", depth = 11L)
draw("plot-time", p, "time", depth = 11L)
draw("plot-memory", p, "memory", height = 3)
draw(
  "plot-comparison",
  prof_compare(old = analysis(), new = revised(), times = 10L),
  depth = 4L
)
