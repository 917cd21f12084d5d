#' Profile parallel workers
#'
#' `prof_workers()` has a row for each worker in a profile, which shows how
#' evenly the work was shared and what moving data cost. The `workers` argument
#' of [prof_tree()], [prof_start()] and [prof_compare()] says which workers to
#' profile.
#'
#' @section Choosing workers:
#' * `TRUE`, the default, profiles the forks that the code makes, as with
#'   `parallel::mclapply()`, `mcparallel()`, `pvec()`, `makeForkCluster()` and
#'   future's multicore plan. So do the next three.
#' * A cluster from the parallel package adds its nodes, also when foreach uses
#'   them.
#' * `"future"` adds the workers of a multisession or cluster plan.
#' * `"mirai"` adds the daemons of the compute profile that is in use.
#' * `FALSE` profiles only the main process.
#'
#' Forks need proftree's own sampler: see [proftree-sampler]. Other workers must
#' exist before profiling starts and have the same version of proftree
#' installed. They may be on other machines: profiles come back through the
#' engine's own connection, and clocks need not agree. Workers' variables and
#' random numbers are left alone, but repeats of quick code run on them too, and
#' use up their random numbers. Use `times = 1` where that matters. Profiling
#' sends each mirai daemon 13 small tasks, which count toward its `maxtasks`.
#'
#' @section In the tree:
#' Workers' time is a second tree, under `<workers>`, in worker-seconds per run.
#' It is never added to the main process's time. Only what workers do during a
#' run counts. The engine's frames are folded, so tasks come right under
#' `<workers>`, whose self time is the engine's own and that of code outside any
#' named function. `update(x, simplify = FALSE)` shows them, under `<engine>`.
#'
#' * `<idle>` is a worker waiting for its next task. Under `real.time = FALSE`,
#'   and with R's CPU timer, waits inside a task count as idle too.
#' * `<transfer>` is a worker reading its task, or sending its result and
#'   waiting for that to be read. mirai moves bytes in another thread, so there
#'   it is only their packing and unpacking.
#'
#' R's CPU timer, where it stands in for the sampler, records no times. A
#' worker's samples are then spread evenly over the runs, and `prof_compare()`
#' leaves it out with a warning.
#'
#' Forks that never overlap share a row and a lane, so repeated calls of
#' `mclapply(mc.cores = 2)` give `fork 1` and `fork 2`.
#'
#' @section When a worker fails:
#' One warning, of class `proftree_warning_workers`, names each worker that
#' died, lacks the package, or was still busy three seconds after profiling was
#' to start or stop. The result and the other workers' profiles are intact. A
#' fork that dies keeps the samples that it took.
#'
#' A busy worker stops its sampler when it finishes its task. Until then mirai's
#' dispatcher holds back new tasks. After an error or an interrupt, the replies
#' that a cluster sends in those three seconds are discarded, so that the next
#' call does not take them for its own. Later ones stay unread, as they would
#' without the profiler. A future keeps its result.
#'
#' @param x A profile.
#' @return A data frame, with no rows if there were no workers. Times are
#'   seconds per run.
#'
#' | Column | Meaning |
#' |---|---|
#' | `worker` | Its name; `worker 2` is a cluster's second node |
#' | `pid` | Its process id, or `NA` for a row of several forks |
#' | `busy`, `idle`, `transfer` | Its real time, in three parts |
#' | `cpu` | Its CPU time |
#' | `alloc` | The bytes that it allocated per run |
#' @examplesIf requireNamespace("parallel", quietly = TRUE)
#' fit <- function(n) for (i in seq_len(n)) lm(mpg ~ ., mtcars)
#' cl <- parallel::makeCluster(2)
#' p <- prof_tree(
#'   parallel::parLapply(cl, c(50, 150), fit),
#'   workers = cl, times = 1
#' )
#' parallel::stopCluster(cl)
#' prof_workers(p)
#' prof_focus(p, "<workers>")
#' @export
prof_workers <- function(x) {
  check_profile(x)
  x$samples <- take_rows(x$samples, if (has_workers(x)) is_worker_sample(x))
  count <- length(x$processes$pid)
  process <- sample_column(x, "process")
  per_run <- function(values) sum_groups(values, process, count) / x$info$runs
  is_idle <- is_in_function(x, idle_name)
  is_transfer <- is_in_function(x, transfer_name)
  duration <- x$samples$duration
  columns <- list(
    worker = x$processes$worker,
    pid = x$processes$pid,
    busy = per_run(duration * !(is_idle | is_transfer)),
    idle = per_run(duration * is_idle),
    transfer = per_run(duration * is_transfer),
    cpu = per_run(sample_column(x, "cpu")),
    alloc = per_run(sample_column(x, "alloc"))
  )
  new_table(take_rows(columns, !is.na(x$processes$worker)))
}
