# What source text, names and prof_lines() cost: for logs of several shapes,
# and for a recording in several workspaces.
library(proftree, warn.conflicts = FALSE)
source(system.file("benchmarks", "common.R", package = "proftree"))

# A log of `samples` stacks of `depth` frames, all called FUN, over `files`
# files of `functions` functions each.
synthetic_log <- function(files, functions, samples, depth) {
  name <- sprintf("sources-%d-%d-%d-%d", files, functions, samples, depth)
  cached_file(paste0(name, ".out"), function(log) {
    paths <- bench_path(sprintf("%s-%d.R", name, seq_len(files)))
    for (i in seq_len(files)) {
      heads <- sprintf("f%d_%d <- function(x) {", i, seq_len(functions))
      writeLines(rbind(heads, "  lapply(x, work)", "}"), paths[[i]])
    }
    set.seed(1L)
    frames <- sprintf(
      "%d#%d \"FUN\" ", sample(files, samples * depth, TRUE),
      3L * sample(functions, samples * depth, TRUE) - 1L
    )
    writeLines(c(
      "line profiling: sample.interval=10000",
      sprintf("#File %d: %s", seq_len(files), paths),
      do.call(paste0, unname(split(frames, seq_len(depth))))
    ), log)
  })
}

# The same log, with no source to be found.
without_source <- function(log) {
  cached_file(paste0("bare-", basename(log)), function(path) {
    writeLines(sub("^(#File .*)\\.R$", "\\1.gone", readLines(log)), path)
  })
}

time_log <- function(log) {
  bare <- without_source(log)
  x <- prof_read(log)
  read <- median_time(prof_read(log))
  lines <- median_time(prof_lines(x))
  c(
    texts = sum(lengths(x$files$text) > 0L),
    read.ms = 1000 * read, no.source.ms = 1000 * median_time(prof_read(bare)),
    lines.ms = 1000 * lines, lines.to.read = lines / read
  )
}

logs <- list(
  "200,000 real samples" = real_log(memory = TRUE, lines = TRUE),
  "1,000 files" = synthetic_log(1000L, 10L, 20000L, 3L),
  "100,000 functions" = synthetic_log(10L, 10000L, 100000L, 2L),
  "20,000 distinct stacks" = synthetic_log(10L, 100L, 20000L, 10L),
  "200,000 distinct stacks" = synthetic_log(10L, 100L, 200000L, 10L),
  "5,000 frames deep" = synthetic_log(10L, 100L, 40L, 5000L)
)
figures <- t(vapply(logs, time_log, numeric(5L)))
print(signif(figures, 3L))
# It warns about each name that has a space in it.
peer <- median_time(suppressWarnings(
  summaryRprof(logs[[1L]], memory = "both", lines = "show")
))
cat(sprintf(
  "\nsummaryRprof() on the real log: %.0f ms, %.0f times prof_read()\n\n",
  1000 * peer, 1000 * peer / figures[[1L, "read.ms"]]
))

define <- function(code, env) {
  eval(parse(text = code, srcfile = srcfilecopy("", code)), env)
}

# Milliseconds that prof_tree() adds to 5 ms of code with source.
time_recording <- function(fill) {
  env <- new.env(parent = globalenv())
  define("wait <- function() {\n  Sys.sleep(0.005)\n}", env)
  fill(env)
  code <- call("wait")
  recorded <- median_time(
    prof_tree(code, quoted = TRUE, times = 1, gc = FALSE, eval.frame = env), 21L
  )
  1000 * (recorded - median_time(env$wait(), 21L))
}

workspaces <- list(
  "one function" = function(env) NULL,
  "500 console functions" = function(env) {
    for (i in 1:500) define(sprintf("f%d <- function() %d", i, i), env)
  },
  "a list of a million lists" = function(env) env$x <- lapply(1:1e6, list),
  "an environment of 200,000" = function(env) {
    env$x <- list2env(as.list(stats::setNames(1:2e5, paste0("key", 1:2e5))))
  }
)
print(cbind(added.ms = signif(vapply(workspaces, time_recording, 0), 3L)))
