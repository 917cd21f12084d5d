# How often prof_compare() is right.
#
#   Rscript compare.R [trials] [target.time] [cases]
#
# The defaults, `3 default`, take about two minutes.
# `cases` is a regular expression for the names of the cases to run.
suppressPackageStartupMessages(library(proftree))
source(system.file("benchmarks", "common.R", package = "proftree"))

arguments <- commandArgs(trailingOnly = TRUE)[1:3]
arguments <- ifelse(is.na(arguments), c("3", "default", ""), arguments)
trials <- as.integer(arguments[[1L]])
target_time <- if (arguments[[2L]] != "default") as.double(arguments[[2L]])

add_up <- function(count) {
  sum <- 0
  for (i in seq_len(count)) sum <- sum + i
  sum
}

# Three steps of 30%, 50% and 20%. An `extra` of 0.1 adds 10% to the whole.
load_data <- function(size) add_up(0.3 * size)
fit_model <- function(size, extra) add_up((0.5 + extra) * size)
report <- function(size) add_up(0.2 * size)
job <- function(size, extra = 0) {
  load_data(size)
  fit_model(size, extra)
  report(size)
}

# Some hundred functions and much garbage. `more` is one tenth of the rest.
fit_once <- function() stats::lm(mpg ~ wt + hp, datasets::mtcars)
refit <- function(count) for (i in seq_len(count)) fit_once()
models <- function(more = 0L) {
  for (i in 1:8) fit_once()
  refit(2L + more)
}

cases <- list(
  "equal, loops" = list(quote(job(3e5)), quote(job(3e5))),
  "equal, models" = list(quote(models()), quote(models())),
  "equal, slow" = list(quote(job(2.5e7)), quote(job(2.5e7))),
  "10%, loops" = list(quote(job(3e5)), quote(job(3e5, 0.1)), "fit_model"),
  "10%, models" = list(quote(models()), quote(models(1L)), "refit")
)

# Whether anything wrong was said, whether the whole was found slower, and
# whether the `cause` was as well, and came first among the functions.
judge <- function(old, new, cause = NULL) {
  x <- prof_compare(
    old = old, new = new,
    quoted = TRUE, target.time = target_time, eval.frame = globalenv()
  )
  rows <- as.data.frame(x)
  is_found <- rows$verdict[[1L]] == "slower"
  is_innocent <- is.null(cause) | rows$name %in% c("load_data", "report")
  is_wrong <- rows$verdict == "faster" | is_innocent & rows$verdict == "slower"
  is_pinned <- is_found && any(rows$name[rows$verdict == "slower"] %in% cause)
  c(
    false = any(is_wrong), found = is_found, pinned = is_pinned,
    first = is_pinned && rows$name[[2L]] == cause,
    margin = (rows$upper[[1L]] - rows$lower[[1L]]) / 2 / rows$old.time[[1L]]
  )
}

run_case <- function(name) {
  seconds <- system.time(
    results <- replicate(trials, do.call(judge, cases[[name]], quote = TRUE))
  )[["elapsed"]]
  counts <- rowSums(results[rownames(results) != "margin", , drop = FALSE])
  c(list(case = name, trials = trials), as.list(counts), list(
    "margin, %" = 100 * stats::median(results["margin", ]),
    "seconds each" = seconds / trials
  ))
}

chosen <- grep(arguments[[3L]], names(cases), value = TRUE)
print_rows(lapply(chosen, run_case))
