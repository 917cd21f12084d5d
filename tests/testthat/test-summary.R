test_that("a summary prints the hottest functions, lines and allocators", {
  local_console()
  expect_snapshot(summary(slow_loop_profile(), n = 3))
})

test_that("a summary holds the first rows of the tables", {
  x <- slow_loop_profile()
  result <- summary(x, n = 2)
  expect_identical(result$info, prof_info(x))
  expect_equal(result$functions, prof_functions(x)[1:2, ])
  expect_equal(result$lines, prof_lines(x)[1:2, ])
  expect_identical(summary(prof_invert(x), n = 2), result)
  expect_error(summary(x, n = 0), class = "proftree_error_argument")
})

test_that("an allocator has its own bytes, from all its callers", {
  x <- profile_of(
    "m > a > c" = 1, "m > b > c" = 1, "m > d > b > c > <GC>" = 1, "m > a" = 1,
    m = 1
  )
  x$samples$alloc <- c(30, 20, 20, 5, 0)
  expect_identical(
    summary(x)$allocators,
    data.frame(name = c("c", "a"), alloc = c(70, 5), caller = c("b", "m"))
  )
})

test_that("workers' time is never added to the main process's", {
  x <- with_worker_process(profile_of(f = 10, "<workers> > f" = 40))
  result <- summary(x)
  expect_identical(result$functions$self, 10)
  expect_identical(result$workers$functions$self, 40)
  expect_match(
    printed_text(result), "10.0 s 100% .*worker-seconds.* 40.0 s 100%"
  )
})

test_that("a summary without lines says where to learn how to get them", {
  expect_match(printed_text(summary(profile_of(f = 1))), "no source lines")
})
