# What recording costs and how true it is, beside Rprof() and profvis.
#   Rscript sampler.R [pairs of runs for each workload]
library(proftree, warn.conflicts = FALSE)
source(system.file("benchmarks", "common.R", package = "proftree"))
source(system.file("workloads", "build.R", package = "proftree"))
dyn.load(build_workload("blocking.c"))
dyn.load(build_workload("signals.c"))
pairs <- as.integer(c(commandArgs(TRUE), 15L)[[1L]])
log <- tempfile()
has_events <- "event" %in% names(formals(Rprof))
has <- function(package) requireNamespace(package, quietly = TRUE)
cat(R.version.string, "\n")

# Each runs a function once, and gives a profile. The peers are asked for real
# time where R can record it.
with_rprof <- function(f, interval = 0.01, ...) {
  settings <- list(log, interval = interval, ...)
  suppressWarnings(do.call(Rprof, c(settings, event = "elapsed"[has_events])))
  f()
  suppressWarnings(Rprof(NULL))
  prof_read(log)
}
with_profvis <- function(f, interval = 0.01) {
  suppressWarnings(suppressMessages(try(silent = TRUE, profvis::profvis(
    f(),
    interval = interval, prof_output = log
  ))))
  prof_read(log)
}
with_proftree <- function(f, ...) prof_tree(f(), times = 1L, gc = FALSE, ...)
profilers <- c(
  list(proftree = with_proftree, Rprof = with_rprof),
  if (has("profvis")) list(profvis = with_profvis)
)

work <- function(seconds) .C("work_for", seconds, PACKAGE = "blocking")
doze <- function(seconds) .C("sleep_for", seconds, PACKAGE = "blocking")
share <- function(x, name, measure) {
  functions <- prof_functions(x)
  sum(functions[[measure]][functions$name == name]) / sum(functions[[measure]][
    functions$name %in% c("work", "doze")
  ])
}

cat("\nResolution, clocks and disturbance\n")
print_rows(Map(names(profilers), profilers, f = function(name, profiler) {
  fast <- profiler(function() work(2), interval = 1e-4)
  turns <- profiler(function() {
    for (i in 1:5000) {
      work(3e-4)
      doze(3e-4)
    }
  })
  cut_short <- 0L
  profiler(function() {
    for (call in setdiff(blocking_calls, c("recv", "read"))) {
      cut_short <<- cut_short + block(call, 0.001, 1250L)$cut.short
    }
  })
  list(
    profiler = name,
    "samples/s at 1e-4" = prof_info(fast)$samples / 2,
    "sleeper's % of real" = 100 * share(turns, "doze", "total"),
    "sleeper's % of CPU" = 100 * share(turns, "doze", "cpu"),
    "of 10,000 calls cut short" = cut_short
  )
}))

cat("\nKnown costs: each node's error, in % of its true time\n")
truth <- c(a = 0.05, b = 0.15, c = 0.3, d = 0.1)
parts <- lapply(truth, function(seconds) function() work(seconds / 100))
parts$d <- function() Sys.sleep(truth[["d"]])
known <- list2env(lapply(parts, compiler::cmpfun))
functions <- prof_functions(prof_tree(eval.frame = known, target.time = 5, {
  for (i in 1:100) {
    a()
    b()
    c()
  }
  d()
}))
measured <- functions$total[match(names(truth), functions$name)]
print_rows(list(as.list(100 * (measured / truth - 1))))

cat("\nFixed costs\n")
short <- compiler::cmpfun(function() for (i in 1:3000) i)
plain <- median_time(for (run in 1:20000) short()) / 20000
print_rows(list(list(
  "ns per empty repeat" = 1e9 * prof_info(prof_tree(NULL))$wall,
  "ms per call" = 1e3 * median_time(with_proftree(function() NULL), 51L),
  "short call, us" = 1e6 * plain,
  "the same, profiled" = 1e6 * prof_info(prof_tree(short()))$wall
)))

workloads <- c(workloads[c(
  "glm", "frames", "bootstrap", "lme4"[has("lme4")], "ggplot2"[has("ggplot2")]
)], list(
  scalars = function() {
    s <- 0
    for (i in 1:2e6) s <- s + abs(i %% 7L) * max(i, 3)
  },
  recursion = function() {
    fib <- function(n) if (n < 2) n else fib(n - 1) + fib(n - 2)
    fib(26)
  },
  lists = function() lapply(1:3e5, function(i) list(i, as.character(i))),
  vectors = function() for (i in 1:600) sqrt(seq_len(5e4) * 2),
  strings = function() gsub("[aeiou]+", "", paste(month.name, 1:1e5))
))

cat("\nAllocation, in % of what Rprofmem() counts\n")
counted <- function(f) {
  Rprofmem(log)
  f()
  Rprofmem(NULL)
  sizes <- suppressWarnings(as.numeric(sub(" :.*", "", readLines(log))))
  sum(sizes, na.rm = TRUE)
}
sizes <- c(100, 1e3, 1e4, 1e5, 1e6, 1e7)
pieces <- lapply(sizes, function(size) {
  compiler::cmpfun(function() for (i in seq_len(1e8 / size)) numeric(size))
})
names(pieces) <- sprintf("numeric(%.0f)", sizes)
pieces <- c(pieces, workloads[c("glm", "vectors", "bootstrap")])
print_rows(Map(names(pieces), pieces, f = function(name, f) {
  replicate(2L, f())
  bytes <- counted(f)
  list(
    workload = name,
    proftree = 100 * prof_info(with_proftree(f))$alloc / bytes,
    "Rprof's levels" = 100 / bytes *
      prof_info(with_rprof(f, memory.profiling = TRUE))$alloc
  )
}))

cat("\nSlowdown in %: the median of", pairs, "paired runs, in shuffled order\n")
profilers$Rprof <- function(f) with_rprof(f, memory.profiling = TRUE)
profilers$native <- function(f) with_proftree(f, native = TRUE)
profilers$"10 kHz" <- function(f) with_proftree(f, interval = 1e-4)
profilers$"bare signal" <- function(f) {
  .C("start_signals", PACKAGE = "signals")
  f()
  .C("stop_signals", PACKAGE = "signals")
}
profilers$none <- function(f) f()
rows <- Map(names(workloads), workloads, f = function(name, workload) {
  seconds <- NULL
  timed <- compiler::cmpfun(function() {
    set.seed(1L)
    start <- Sys.time()
    workload()
    seconds <<- as.double(Sys.time() - start, units = "secs")
  })
  replicate(3L, timed())
  orders <- replicate(pairs, sample(names(profilers)), simplify = FALSE)
  times <- vapply(orders, function(order) {
    vapply(order, function(profiler) {
      gc()
      profilers[[profiler]](timed)
      seconds
    }, 0)[names(profilers)]
  }, numeric(length(profilers)))
  ratios <- apply(times, 1L, function(row) stats::median(row / times["none", ]))
  c(workload = name, as.list(round(100 * (ratios[-length(ratios)] - 1), 1L)))
})
across <- function(f) {
  as.list(apply(sapply(rows, function(row) unlist(row[-1L])), 1L, f))
}
print_rows(c(rows, list(
  c(workload = "median", across(stats::median)),
  c(workload = "worst", across(max))
)))
