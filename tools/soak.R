# Samples awkward code at 10 kHz for a long time, and starts and stops the
# sampler many times. It fails on a crash, a wrong total or a leak; run it under
# `timeout` to catch a hang.
#   Rscript tools/soak.R [seconds] [starts and stops] [native]
library(proftree, warn.conflicts = FALSE)
source(system.file("workloads", "build.R", package = "proftree"))
arguments <- commandArgs(TRUE)
seconds <- as.numeric(c(arguments, 600)[[1L]])
starts <- as.integer(c(arguments[-1L], 10000)[[1L]])
native <- "native" %in% arguments
loaded <- build_workload("native.c")
dyn.load(build_workload("blocking.c"))
dyn.load(build_workload("throwing.cpp"))

with_source <- function(text) eval(parse(text = text, keep.source = TRUE))
descend <- with_source("function(n) {
  if (n == 0) sum(sort(runif(1e4))) else descend(n - 1) + 1
}")
fail_often <- with_source("function() for (i in 1:300) {
  tryCatch(if (i %% 2) stop('odd') else warning('even'), condition = identity)
}")
square <- matrix(runif(250000), 500)

steps <- list(
  small_objects = function() lapply(1:5e4, function(i) list(i, paste(i))),
  large_vectors = function() for (i in 1:30) numeric(1e4 * i^2),
  deep_stacks = function() for (i in 1:10) descend(1200),
  jumps = function() fail_often(),
  fresh_code = function() {
    with_source("function() for (i in 1:1e5) i <- max(i, 2)")()
  },
  blas = function() solve(square %*% square + diag(500)),
  forks = function() {
    sums <- parallel::mclapply(1:2, mc.cores = 2, function(i) {
      descend(50)
      sum(numeric(1e6) + i)
    })
    stopifnot(identical(unlist(sums), c(1e6, 2e6)))
  },
  commands = function() stopifnot(system("echo 1", intern = TRUE) == "1"),
  # Not checked for interruptions: the forks' SIGCHLD rightly causes some.
  waits = function() for (call in blocking_calls) block(call, 0.001, 2L),
  exceptions = function() .C("throw_in_two_threads", 3000L, loaded),
  loading = function() {
    for (i in 1:20) {
      dyn.load(loaded)
      .Call("ten_parts", 1e3)
      .Call("mislead_unwinder", 1e5)
      dyn.unload(loaded)
    }
  }
)
if (requireNamespace("data.table", quietly = TRUE)) {
  data.table::setDTthreads(2L)
  steps$data_table <- function() {
    table <- data.table::data.table(key1 = sample(5e5), value = runif(5e5))
    data.table::uniqueN(data.table::setorderv(table, "key1"))
  }
}

holdings <- function() {
  gc()
  status <- readLines("/proc/self/status")
  field <- function(name) {
    as.numeric(gsub("[^0-9]", "", grep(name, status, value = TRUE)))
  }
  c(
    descriptors = length(list.files("/proc/self/fd")),
    threads = field("^Threads"),
    files = length(list.files(tempdir())),
    megabytes = field("^VmSize") / 1024
  )
}

check_holdings <- function(before, megabytes) {
  growth <- holdings() - before
  cat(sprintf("  %s %+.0f", names(growth), growth), "\n")
  stopifnot(growth[1:3] == 0, growth[["megabytes"]] < megabytes)
}

soak <- function(seconds) {
  start <- Sys.time()
  x <- prof_tree(
    while (Sys.time() < start + seconds) for (step in steps) step(),
    interval = 1e-4, times = 1L, native = native
  )
  tree <- as.data.frame(x)
  stopifnot(
    prof_info(x)$status == "complete",
    tree$total[[1L]] > seconds * 0.99,
    !"<not sampled>" %in% tree$name,
    isTRUE(all.equal(sum(tree$self), sum(tree$total[is.na(tree$parent)])))
  )
  prof_info(x)$samples
}

start_and_stop <- function(count) {
  for (i in seq_len(count)) {
    if (i %% 2L == 0L) {
      try(prof_tree(stop("x"), interval = 1e-4, native = native), silent = TRUE)
    } else {
      prof_start(interval = 1e-4, native = native)
      numeric(1e5)
      prof_stop()
    }
  }
}

invisible(soak(1))
start_and_stop(50L)
before <- holdings()
start_and_stop(starts)
cat(starts, "starts and stops\n")
check_holdings(before, megabytes = 50)

before <- holdings()
cat(soak(seconds), "samples in", seconds, "seconds\n")
invisible(prof_tree(NULL, times = 1L))
# malloc() keeps much of what a large profile has used.
check_holdings(before, megabytes = 1000 + 2 * seconds)
