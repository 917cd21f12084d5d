root_of <- function(x) {
  as.list(as.data.frame(x)[1L, c("name", "total", "self")])
}

test_that("a function becomes the root, with its calls from everywhere", {
  x <- profile_of("a > f > g" = 2, "b > f > g" = 1, "b > f" = 1, b = 5)
  focused <- prof_focus(x, "f")
  expect_identical(root_of(focused), list(name = "f", total = 4, self = 1))
  expect_identical(by_path(focused), c(g = 3))
  expect_identical(prof_functions(focused)$total, c(3, 4))
  expect_identical(by_path(prof_invert(focused)), c(g = 3, "g > f" = 3, f = 1))
  expect_identical(prof_focus(focused, "f"), focused)
  expect_identical(root_of(prof_focus(focused, "g"))$total, 3)
})

test_that("focusing on a function matches a naive cut", {
  withr::local_seed(1L)
  for (i in 1:20) {
    paths <- random_paths(40L)
    x <- update(profile_from(paths), collapse.recursion = FALSE)
    stacks <- Filter(function(names) "a" %in% names, split_paths(paths))
    inside <- lapply(stacks, function(names) names[-seq_len(match("a", names))])
    focused <- prof_focus(x, "a")
    expect_equal(root_of(focused)$total, length(stacks))
    expect_identical(by_name(by_path(focused)), expected_totals(inside))
    expect_adds_up(update(focused, collapse.recursion = TRUE))
  }
})

test_that("a node keeps its total, in every view", {
  withr::local_seed(2L)
  names <- c("a", "b", "c", "eval", "doTryCatch", "compiler:::tryCmpfun")
  x <- profile_from(random_paths(30L, names, 7L))
  for (view in list(x, update(x, collapse.recursion = FALSE), prof_invert(x))) {
    tree <- as.data.frame(view)
    totals <- vapply(tree$id, function(id) {
      root_of(prof_focus(view, id))$total
    }, 0)
    expect_identical(totals, tree$total)
  }
})

test_that("a node is one call path, not the function everywhere", {
  x <- profile_of("a > f > g" = 2, "b > f > h" = 1)
  expect_identical(by_path(prof_focus(x, 3)), c(g = 2))
  expect_identical(prof_focus(x, 1), x)
})

test_that("workers' time stays apart", {
  x <- profile_with_workers("a > f > g", c("w > f > g", "w > f", "w"))
  tree <- as.data.frame(prof_focus(x, "f"))
  expect_identical(tree$total[is.na(tree$parent)], c(1, 2))
  workers <- as.data.frame(prof_focus(x, "<workers>"))
  expect_identical(workers$total[is.na(workers$parent)], c(0, 3))
})

test_that("a file or a line keeps the samples that were there", {
  x <- read_logs(local_log(c(
    "line profiling: sample.interval=1000000", "#File 1: p/a.R",
    "#File 2: C:\\q\\a.R", "\"g\" 1#2 \"f\" ", "1#3 \"f\" ", "2#2 \"h\" "
  )))$profile
  expect_identical(by_path(prof_focus(x, "p/a.R:2")), c(f = 1, "f > g" = 1))
  expect_identical(by_path(prof_focus(x, file = "q/a.R")), c(h = 1))
  expect_identical(root_of(prof_focus(x, file = "p/a.R", line = 2:3))$total, 2)
  absent <- "proftree_error_not_found"
  expect_error(prof_focus(x, file = "a.R"), "p/a.R", class = absent)
  expect_error(prof_focus(x, line = 2), class = absent)
  expect_error(prof_focus(x, "p/a.R:9"), class = absent)
})

test_that("the warm-up run follows, even if it never made the call", {
  x <- profile_of("a > f > g" = 1, "a > h" = 1)
  x$first <- profile_of("a > f > load" = 3)
  first <- function(x) prof_filter(x, run = "first")
  expect_identical(by_path(first(prof_focus(x, "f"))), c(load = 3))
  expect_identical(root_of(first(prof_focus(x, "h")))$total, 0)
})

test_that("what is not there gets an error that says where to look", {
  x <- profile_of("f > doTryCatch > g" = 1)
  expect_error(prof_focus(x, "h"), "prof_functions")
  expect_error(prof_focus(x, "doTryCatch"), "update")
  for (what in list(NULL, 0, 4, 1.5, NA, c("f", "g"), "")) {
    expect_error(prof_focus(x, what), class = "proftree_error_argument")
  }
})

test_that("a node's warm-up is the same call path's", {
  x <- profile_of("a > f" = 2, "b > f" = 1)
  x$first <- profile_of("b > f" = 7, "a > f" = 5, c = 9)
  first <- prof_filter(prof_focus(x, 3L), run = "first")
  expect_identical(root_of(first), list(name = "f", total = 5, self = 5))
})
