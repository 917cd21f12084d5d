test_that("`workers` is checked before the code runs", {
  for (bad in list(NA, 2, "snow", c("future", "mirai"), list(), NULL)) {
    expect_error(
      prof_tree(stop("ran"), workers = bad), "`workers` must be",
      class = "proftree_error_argument"
    )
  }
})

test_that("forks are profiled by default, and the parent only waits", {
  skip_without_own_sampler()
  x <- prof_tree(
    seconds <- parallel::mclapply(c(0.2, 0.2), timed_task, mc.cores = 2),
    times = 1
  )
  expect_true_work(x, seconds)
  expect_true("FUN > work" %in% sub("^<workers> > ", "", names(by_path(x))))
  expect_lt(prof_info(x)$cpu, 0.15)
  expect_gte(prof_info(x)$wall, 0.2)
  expect_identical(prof_workers(x)$worker, c("fork 1", "fork 2"))
  expect_identical(task_names(update(x, simplify = FALSE)), "<engine>")
})

test_that("each way of forking has its task right under <workers>", {
  skip_without_own_sampler()
  task <- function(...) spin(0.05)
  x <- prof_tree(times = 1, {
    parallel::mccollect(parallel::mcparallel(task()))
  })
  expect_true("task" %in% task_names(x))
  x <- prof_tree(times = 1, {
    parallel::pvec(1:2, function(i) c(task(), i), mc.cores = 2)
  })
  expect_true("task" %in% prof_calls(x)$callee)
  expect_false(any(c("pvec", "sendMaster") %in% task_names(x)))
  x <- prof_tree(times = 1, {
    cl <- parallel::makeForkCluster(2)
    seconds <- parallel::parLapply(cl, c(0.1, 0.3), timed_task)
    parallel::stopCluster(cl)
  })
  expect_true_work(x, seconds)
  expect_true(all(c("FUN", "<idle>") %in% task_names(x)))
})

test_that("many short forks share a few lanes", {
  skip_without_own_sampler()
  x <- prof_tree(
    parallel::mclapply(c(0.02, 0.02), timed_task, mc.cores = 2), times = 15
  )
  expect_lte(nrow(prof_workers(x)), 10L)
  # On a busy machine a fork this short may end before its first sample.
  expect_gt(measure_of(x, "work"), 0)
  expect_lanes_in_order(x)
})

test_that("a fork that outlives its run stays within the runs", {
  skip_without_own_sampler()
  kept <- new.env()
  withr::defer(stop_nodes(kept$cl))
  x <- prof_tree(times = 3, gc = TRUE, {
    kept$cl <- kept$cl %||% parallel::makeForkCluster(1)
    parallel::clusterCall(kept$cl, timed_task, 0.05)
  })
  expect_lanes_in_order(x)
  table <- prof_workers(x)
  expect_lte(table$busy + table$idle, prof_info(x)$wall * 1.2)
})

test_that("`workers = FALSE` leaves forks alone", {
  skip_on_os("windows")
  x <- prof_tree(
    parallel::mclapply(c(0.05, 0.05), timed_task, mc.cores = 2),
    times = 1, workers = FALSE
  )
  expect_identical(nrow(prof_workers(x)), 0L)
  expect_false("<workers>" %in% as.data.frame(x)$name)
})

test_that("forks draw the same random numbers when profiled", {
  skip_on_os("windows")
  withr::local_seed(1, .rng_kind = "L'Ecuyer-CMRG")
  draw <- function() {
    set.seed(1)
    list(parallel::mclapply(1:2, stats::runif, mc.cores = 2), stats::runif(1))
  }
  prof_tree(profiled <- draw(), target.time = 0.1)
  expect_identical(profiled, draw())
})

test_that("the quickest request sets a worker's clock", {
  delays <- c(0.5, 0.3, 0.01, 0.2)
  round <- 0
  ask <- function(request) {
    round <<- round + 1
    list(
      a = list(sent = round, clock = 1000 + round + delays[[round]]),
      b = list(problem = "gone")
    )
  }
  replies <- ask_and_time(ask, NULL, pings = 3L)
  expect_equal(unname(replies$a$clocks), c(1003.01, -1000.01))
  expect_identical(replies$b$problem, "gone")
})
