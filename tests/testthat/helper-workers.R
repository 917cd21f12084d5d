# Workers find the package under test through their environment.
local_worker_library <- function(env = parent.frame()) {
  testthat::skip_on_cran()
  withr::local_envvar(
    R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep), R_TESTS = "",
    .local_envir = env
  )
}

local_cluster <- function(type = "PSOCK", env = parent.frame()) {
  local_worker_library(env)
  cl <- parallel::makeCluster(2L, type)
  withr::defer(stop_nodes(cl), env)
  cl
}

# Some may be dead already.
stop_nodes <- function(cl) {
  for (i in seq_along(cl)) {
    tryCatch(parallel::stopCluster(cl[i]), error = function(e) {
      try(close(cl[[i]]$con), silent = TRUE)
    })
  }
}

local_plan <- function(strategy, env = parent.frame()) {
  testthat::skip_if_not_installed("future")
  local_worker_library(env)
  withr::local_options(
    parallelly.fork.enable = TRUE, parallelly.maxWorkers.localhost = Inf,
    .local_envir = env
  )
  withr::defer(future::plan("sequential"), env)
  future::plan(strategy, workers = 2L)
}

local_daemons <- function(..., env = parent.frame()) {
  testthat::skip_if_not_installed("mirai", "2.5.0")
  local_worker_library(env)
  withr::defer(reset_daemons(), env)
  mirai::daemons(2L, ...)
}

# nanonext aborts any later fork that collects its objects.
reset_daemons <- function(n = 0L) {
  mirai::daemons(n)
  gc()
  gc()
}

# A function that can be sent to a worker without the test's environment.
portable <- function(fun) {
  environment(fun) <- globalenv()
  utils::removeSource(fun)
}

# Works for about `seconds` in `work()`, and returns how long that really took.
timed_task <- portable(function(seconds) {
  work <- function() {
    end <- Sys.time() + seconds
    while (Sys.time() < end) for (i in 1:200) i
  }
  start <- Sys.time()
  work()
  as.double(Sys.time() - start, units = "secs")
})

is_profiling <- portable(function(...) {
  isNamespaceLoaded("proftree") &&
    !is.null(asNamespace("proftree")$session$recorder)
})

daemons_profiling <- function() {
  unlist(mirai::everywhere(is_profiling(), is_profiling = is_profiling)[])
}

# Whether each node answers the call that it is asked, with no sampler on.
expect_in_step <- function(cl) {
  testthat::expect_identical(
    parallel::clusterApply(cl, seq_along(cl), sqrt), lapply(seq_along(cl), sqrt)
  )
  testthat::expect_false(any(unlist(parallel::clusterCall(cl, is_profiling))))
}

end_process <- portable(function(...) tools::pskill(Sys.getpid(), 9L))

# The names of the rows right under `<workers>`.
task_names <- function(x) {
  tree <- as.data.frame(x)
  tree$name[tree$parent %in% which(tree$name == "<workers>")]
}

# `seconds` is what timed_task() returned in the one run of `x`.
expect_true_work <- function(x, seconds) {
  truth <- sum(unlist(seconds))
  testthat::expect_lt(abs(measure_of(x, "work") - truth), 0.1 * truth)
  testthat::expect_identical(
    sum(as.data.frame(x)$name == "work" & !is_worker_row(call_tree(x))), 0L
  )
  expect_adds_up(x)
}

# Whether each lane's samples follow one another, within the main process's.
expect_lanes_in_order <- function(x, slack = 0.1) {
  samples <- x$samples
  for (rows in split(seq_along(samples$time), samples$process)) {
    testthat::expect_false(is.unsorted(samples$time[rows]))
  }
  end <- max(samples$time[samples$process == 1L])
  testthat::expect_lte(max(samples$time), end + slack)
}
