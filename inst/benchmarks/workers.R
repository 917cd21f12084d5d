# Workers' time against the truth for each engine, what profiling them costs,
# and how merging grows with the number of workers.
library(proftree, warn.conflicts = FALSE)
source(system.file("benchmarks", "common.R", package = "proftree"))
Sys.setenv(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep))

# Returns the seconds that `work()` really took.
task <- function(steps) {
  work <- function() for (i in seq_len(steps)) stats::median(sin(1:2000))
  start <- Sys.time()
  work()
  as.double(Sys.time() - start, units = "secs")
}
inputs <- c(2000L, 4000L)

engine_row <- function(engine, run, workers) {
  run()
  trials <- replicate(3L, {
    plain <- sum(unlist(run()))
    elapsed <- system.time(gcFirst = FALSE, {
      x <- prof_tree(truth <- sum(unlist(run())), workers = workers, times = 1)
    })[["elapsed"]]
    functions <- prof_functions(x)
    c(
      plain = plain, truth = truth, setup = elapsed - prof_info(x)$wall,
      found = functions$total[functions$name == "work"]
    )
  })
  error <- trials["found", ] / trials["truth", ] - 1
  middle <- apply(trials, 1L, stats::median)
  list(
    engine = engine, "true s" = middle[["truth"]],
    "profiled s" = middle[["found"]],
    "worst error %" = 100 * error[[which.max(abs(error))]],
    "vs unprofiled" = middle[["truth"]] / middle[["plain"]],
    "start + stop ms" = 1000 * middle[["setup"]]
  )
}

cluster_row <- function(type) {
  cl <- parallel::makeCluster(2L, type)
  on.exit(parallel::stopCluster(cl))
  engine_row(type, function() parallel::parLapply(cl, inputs, task), cl)
}

future_row <- function(strategy) {
  future::plan(strategy, workers = 2L)
  on.exit(future::plan("sequential"))
  run <- function() {
    future::value(lapply(inputs, function(steps) future::future(task(steps))))
  }
  engine_row(paste("future", strategy), run, "future")
}

mirai_row <- function(dispatcher) {
  mirai::daemons(2L, dispatcher = dispatcher)
  on.exit(mirai::daemons(0L))
  run <- function() mirai::mirai_map(inputs, task)[]
  engine_row(if (dispatcher) "mirai" else "mirai, direct", run, "mirai")
}

# `count` workers, each with about a second of real samples.
merge_row <- function(count, main, worker) {
  internal <- asNamespace("proftree")
  reports <- lapply(seq_len(count), function(i) {
    worker$processes$pid <- i
    list(
      name = paste("worker", i), profile = worker, is_timed = TRUE,
      clocks = rbind(c(0, 0), c(1, 0))
    )
  })
  stretches <- list(start = 0, wall = prof_info(main)$wall, group = 1)
  merging <- median_time(runs = 3L, {
    x <- internal$merge_workers(list(main), reports, stretches, NULL)[[1L]]
  })
  samples <- length(x$samples$stack)
  list(
    workers = count, samples = samples, "merge s" = merging,
    "ns a sample" = 1e9 * merging / samples,
    "prof_workers() s" = median_time(prof_workers(x), runs = 3L)
  )
}

can_fork <- prof_info(prof_tree(NULL, times = 1))$sampler == "proftree"
has <- function(package) nzchar(system.file(package = package))
forked <- function() parallel::mclapply(inputs, task, mc.cores = 2L)
# mirai comes last, since its objects do not survive a fork.
print_rows(c(
  if (can_fork) list(engine_row("mclapply", forked, TRUE)),
  lapply(c("PSOCK", if (can_fork) "FORK"), cluster_row),
  if (has("future")) {
    lapply(c("multisession", if (can_fork) "multicore"), future_row)
  },
  if (has("mirai")) lapply(c(TRUE, FALSE), mirai_row)
))

cat("\n")
main <- prof_tree(Sys.sleep(1), times = 1)
worker <- prof_tree(replicate(20L, workloads$bootstrap()), times = 1)
print_rows(lapply(c(10L, 100L, 1000L), merge_row, main, worker))
