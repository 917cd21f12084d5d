test_that("runs are pooled, one after another", {
  withr::local_seed(1L)
  paths <- lapply(1:4, function(i) random_paths(10L * i, letters[i:(i + 3L)]))
  parts <- lapply(paths, profile_from)
  x <- update(do.call(c, parts), collapse.recursion = FALSE)
  expect_identical(raw_paths(x), unlist(paths))
  expect_identical(x$samples$time, as.double(1:100))
  expect_identical(x$samples$run, rep(1:4, 10L * 1:4))
  expect_identical(
    by_name(by_path(x)), expected_totals(split_paths(unlist(paths))) / 4
  )
  nested <- c(c(parts[[1L]], parts[[2L]]), NULL, c(parts[[3L]], parts[[4L]]))
  expect_identical(nested$samples, x$samples)
})

test_that("an empty profile is a run too", {
  empty <- prof_read(local_log("sample.interval=1000"))
  expect_identical(by_path(c(empty, profile_of(f = 4))), c(f = 2))
})

test_that("a measure that one of them lacks is NA", {
  both <- profile_of(f = 2)
  both$samples$cpu <- c(1, 0)
  both <- update(both, real.time = FALSE)
  expect_identical(by_path(c(both, both)), c(f = 1))
  mixed <- c(both, profile_of(f = 2))
  expect_identical(by_path(mixed), c(f = 2))
  expect_identical(prof_info(mixed)$cpu, NA_real_)
})

test_that("one path with two texts stays two files", {
  version <- function(text) {
    log <- c("line profiling: sample.interval=1", "#File 1: a.R", "1#1 \"f\" ")
    x <- read_logs(local_log(log))$profile
    x$files$text <- list(text)
    x
  }
  x <- c(version("old"), version("new"), version("old"))
  expect_identical(x$files$text, list("old", "new"))
  frames <- x$stacks$frame[x$samples$stack]
  expect_identical(x$frames$file[frames], c(1L, 2L, 1L))
})

test_that("workers and roots survive", {
  x <- profile_with_workers("a > f", c("w", "w"))
  tree <- as.data.frame(c(x, profile_of(a = 3)))
  expect_identical(tree$total[is.na(tree$parent)], c(2, 1))
  expect_identical(prof_info(c(x, x))$wall, 1)
  focused <- prof_focus(profile_of("a > f > g" = 1), "f")
  expect_identical(by_path(c(focused, focused)), c(g = 1))
  expect_identical(
    by_path(c(focused, profile_of(f = 1))), c(f = 1, "f > g" = 0.5)
  )
})

test_that("only profiles can be combined", {
  expect_error(c(profile_of(f = 1), 1), class = "proftree_error_argument")
})

test_that("CPU time that is known only for the whole is pooled, not shared", {
  timed <- profile_of(f = 4)
  timed$info$cpu <- 1
  sampled <- profile_of(f = 4)
  sampled$samples$cpu <- rep(0.5, 4L)
  expect_identical(prof_info(timed)$wait, 3)
  expect_identical(prof_info(c(timed, sampled))$cpu, 1.5)
  expect_identical(prof_info(prof_filter(timed, "f"))$cpu, NA_real_)
})
