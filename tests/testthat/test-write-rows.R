test_that("paths are spelled in either direction, in any order of rows", {
  withr::local_seed(1L)
  parent <- vapply(1:200, function(node) max(0L, node - sample(4L, 1L)), 0L)
  labels <- c("", "a", strrep("b", 70L))
  label <- sample(c(NA, seq_along(labels)), 200L, TRUE)
  rows <- c(sample(200L, 500L, TRUE), 0L)
  spell <- function(node, arrange) {
    nodes <- integer()
    while (node > 0L) {
      nodes <- c(node, nodes)
      node <- parent[[node]]
    }
    paste(labels[arrange(stats::na.omit(label[nodes]))], collapse = ";")
  }
  for (leaf_first in c(FALSE, TRUE)) {
    path <- withr::local_tempfile()
    column <- path_column(labels, rows, parent, label, ";", leaf_first)
    append_rows(path, column, "\n")
    arrange <- if (leaf_first) rev else identity
    expect_identical(readLines(path), vapply(rows, spell, "", arrange))
  }
})

test_that("whole numbers are written in full", {
  numbers <- c(0, 10^(0:15), 10^(1:15) - 1, -7, -100, 9e18)
  path <- withr::local_tempfile()
  append_rows(path, numbers, "\n")
  expect_identical(readLines(path), sprintf("%.0f", numbers))
})

test_that("rounding along keeps the running sum", {
  withr::local_seed(1L)
  values <- stats::runif(500L) * sample(0:1, 500L, TRUE)
  rounded <- round_along(values, 3)
  expect_equal(cumsum(rounded), round(cumsum(values * 3)))
})
