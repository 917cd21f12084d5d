test_that("long blocking calls keep their results and lengths", {
  skip_without_own_sampler()
  load_workload("blocking.c")
  for (call in blocking_calls) {
    x <- prof_tree(result <- block(call, 0.1), times = 1)
    expect_identical(result$cut.short, 0L, info = call)
    expect_about(result$length, 0.1, 0.1, 2)
    expect_about(measure_of(x, "block", "wait"), 0.1, 0.2, 2)
  }
})

test_that("no short blocking call is cut short", {
  skip_without_own_sampler()
  load_workload("blocking.c")
  for (call in setdiff(blocking_calls, c("recv", "read"))) {
    prof_tree(result <- block(call, 0.001, 100), interval = 1e-4, times = 1)
    expect_identical(result$cut.short, 0L, info = call)
  }
})

test_that("a blocking write moves all of its bytes", {
  skip_without_own_sampler()
  load_workload("blocking.c")
  prof_tree(
    moved <- .C("write_to_slow_pipe", 2000000L, PACKAGE = "blocking")[[1L]],
    interval = 1e-4, times = 1
  )
  expect_identical(moved, 2000000L)
})

test_that("the program's own signals still end a wait", {
  skip_without_own_sampler()
  load_workload("blocking.c")
  prof_tree(
    result <- .C("sleep_until_alarm", 0.1, 0L, PACKAGE = "blocking"),
    times = 1
  )
  expect_identical(result[[2L]], 1L)
})

test_that("a wait is signalled once, and never under real.time = FALSE", {
  skip_without_own_sampler()
  load_workload("blocking.c")
  wakeups <- function(real.time) {
    prof_tree(
      count <- .C("count_wakeups", 0.1, 0L, PACKAGE = "blocking")[[2L]],
      real.time = real.time, times = 1
    )
    count
  }
  # The least of three, since a signal may be on its way as the sleep starts.
  expect_identical(min(replicate(3L, wakeups(TRUE))), 2L)
  expect_identical(min(replicate(3L, wakeups(FALSE))), 1L)
})

test_that("a processx wait times out", {
  skip_without_own_sampler()
  skip_if_not_installed("processx")
  child <- processx::process$new("sleep", "20")
  withr::defer(child$kill())
  x <- prof_tree(child$wait(500), times = 1)
  expect_about(prof_info(x)$wall, 0.5, 0.05, 4)
  expect_true(child$is_alive())
})
