test_that("keep and drop match a naive filter", {
  withr::local_seed(1L)
  for (i in 1:20) {
    paths <- random_paths(40L, letters[1:6], 5L)
    keep <- sample(letters[1:7], 2L)
    drop <- sample(letters[1:7], 1L)
    has <- function(name) vapply(split_paths(paths), \(x) any(name %in% x), NA)
    x <- profile_from(paths)
    expect_identical(raw_paths(prof_filter(x, keep)), paths[has(keep)])
    expect_identical(
      raw_paths(prof_filter(x, keep, drop)), paths[has(keep) & !has(drop)]
    )
  }
})

test_that("a name counts whether it is shown or folded", {
  x <- profile_of("f > compiler:::tryCmpfun > cmpfun" = 1, f = 2)
  for (name in c("<compile>", "cmpfun")) {
    expect_identical(by_path(prof_filter(x, drop = name)), c(f = 2))
  }
})

test_that("nothing of a dropped sample is left in the object", {
  x <- prof_filter(profile_of("f > private" = 1, f = 1), drop = "private")
  expect_identical(x$functions$name, "f")
  expect_identical(as.data.frame(prof_filter(x, "g"))$total, 0)
})

test_that("a window keeps its share of each sample", {
  x <- profile_from(c("a", "b", "c", "d"))
  x$samples$alloc <- rep(8, 4L)
  window <- prof_filter(x, time = c(0.75, 2.5))
  expect_identical(by_path(window), c(b = 1, c = 0.5, a = 0.25))
  expect_identical(prof_info(window)$alloc, 14)
  expect_identical(by_path(prof_filter(x, time = c(3, Inf))), c(d = 1))
  expect_identical(prof_info(prof_filter(x, time = c(8, 9)))$samples, 0L)
})

test_that("windows that meet share out everything once", {
  x <- profile_from(c("a", "b", "c"))
  x$samples$duration <- c(0.1, 0, 0.2)
  x$samples$time <- c(0.1, 0.1, 0.1 + 0.2)
  x$samples$alloc <- c(0, 8, 0)
  for (edge in c(0.05, 0.1, 0.3)) {
    parts <- rbind(
      prof_info(prof_filter(x, time = c(-Inf, edge))),
      prof_info(prof_filter(x, time = c(edge, Inf)))
    )
    expect_equal(colSums(parts[c("wall", "alloc")]), c(wall = 0.3, alloc = 8))
  }
})

test_that("a short window inside a long wait is exact", {
  x <- profile_of(sleep = 1)
  x$samples$time <- x$samples$duration <- 3600
  expect_equal(by_path(prof_filter(x, time = c(1, 1.001))), c(sleep = 0.001))
})

test_that("figures stay per run", {
  x <- c(profile_of(f = 1), profile_of(f = 2, g = 1), profile_of(f = 6))
  expect_identical(by_path(prof_filter(x, run = 2)), c(f = 2, g = 1))
  expect_identical(by_path(prof_filter(x, run = c(3, 1, 3))), c(f = 3.5))
  expect_identical(by_path(prof_filter(x, keep = "f")), c(f = 3))
  expect_identical(by_path(prof_filter(x, run = "first")), c(f = 1))
  x$first <- profile_of(load = 4, f = 1)
  first <- prof_filter(prof_filter(x, drop = "f"), run = "first")
  expect_identical(by_path(first), c(load = 4))
})

test_that("bad conditions are refused", {
  x <- profile_of(f = 1)
  for (condition in list(
    list(keep = 1), list(drop = NA_character_), list(time = 1),
    list(time = 2:1), list(time = c(0, NA)), list(run = 2), list(run = "last"),
    list(run = NA_real_), list(run = integer())
  )) {
    expect_error(
      do.call(prof_filter, c(list(x), condition)),
      class = "proftree_error_argument"
    )
  }
})

test_that("a name that no function has stands for its longer forms", {
  x <- profile_of("stats::lm" = 1, "lm (a.R:3)" = 2, f = 4, "pkg::f" = 8)
  expect_identical(prof_info(prof_filter(x, keep = "lm"))$wall, 3)
  expect_identical(prof_info(prof_filter(x, drop = "f"))$wall, 11)
  expect_error(prof_focus(x, "lm"), "but it has \"stats::lm\", \"lm")
  one <- prof_focus(prof_filter(x, drop = "stats::lm"), "lm")
  expect_identical(as.data.frame(one)$name, "lm (a.R:3)")
})

test_that("top-level code can be kept and dropped", {
  x <- profile_at(c(":1", ":2", ":2 > f"))
  expect_identical(prof_info(prof_filter(x, keep = "<top level>"))$wall, 2)
  expect_identical(prof_info(prof_filter(x, drop = "<top level>"))$wall, 1)
  expect_identical(prof_info(prof_focus(x, "<top level>"))$wall, 2)
})
