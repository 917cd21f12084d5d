run_futures <- function(task, inputs, ...) {
  future::value(lapply(inputs, function(input) {
    future::future(task(input), globals = list(task = task, input = input), ...)
  }))
}

for (strategy in c("multisession", "multicore")) {
  test_that(paste("the time of a", strategy, "plan is right"), {
    skip_without_own_sampler()
    local_plan(strategy)
    x <- prof_tree(
      seconds <- run_futures(timed_task, c(0.3, 0.3)),
      workers = "future", times = 1
    )
    expect_true_work(x, seconds)
    expect_true("task" %in% task_names(x))
    expect_length(grep("^base::|eval|Future", task_names(x)), 0L)
  })
}

test_that("futures give the same random numbers when profiled", {
  local_plan("multisession")
  withr::local_preserve_seed()
  draw <- function() {
    list(run_futures(stats::runif, 1:2, seed = TRUE), stats::runif(1))
  }
  set.seed(1)
  prof_tree(profiled <- draw(), workers = "future", times = 1)
  set.seed(1)
  expect_identical(profiled, draw())
  expect_false(any(unlist(run_futures(is_profiling, 1:2))))
})

test_that("a future that is running when the code fails keeps its result", {
  local_plan("multisession")
  run_futures(sqrt, 1:2)
  expect_error(
    prof_tree(workers = "future", times = 1, {
      pending <- future::future({
        Sys.sleep(0.3)
        "kept"
      })
      stop("midway")
    }),
    "midway"
  )
  expect_identical(future::value(pending), "kept")
  expect_identical(run_futures(sqrt, c(4, 9)), list(2, 3))
})

test_that("a future that is running beforehand keeps its result", {
  local_plan("multisession")
  pending <- future::future({
    Sys.sleep(0.3)
    "kept"
  })
  prof_tree(value <- future::value(pending), workers = "future", times = 1)
  expect_identical(value, "kept")
})

test_that("setting the same plan again is no problem", {
  skip_if_not_installed("future", "1.40.0")
  local_plan("multisession")
  x <- expect_silent(prof_tree(workers = "future", times = 1, {
    future::plan("multisession", workers = 2L)
  }))
  expect_identical(nrow(prof_workers(x)), 2L)
})

test_that("a plan without workers, or made too late, is explained", {
  local_plan("multisession")
  future::plan("sequential")
  expect_message(
    x <- prof_tree(run_futures(timed_task, 0.1), workers = "future", times = 1),
    "sequential", class = "proftree_message_workers"
  )
  expect_gt(measure_of(x, "work"), 0)
  expect_identical(nrow(prof_workers(x)), 0L)
  expect_warning(
    suppressMessages(prof_tree(
      future::plan("multisession", workers = 2L), workers = "future", times = 1
    )),
    "changed the plan", class = "proftree_warning_workers"
  )
})
