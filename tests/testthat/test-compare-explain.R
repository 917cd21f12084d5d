test_that("the data frame has the whole, then what explains it best", {
  rows <- as.data.frame(edit_diff())
  expect_named(rows, c(
    "name", "version", "old.time", "new.time", "old.alloc", "new.alloc",
    "change", "lower", "upper", "verdict", "ratio", "self.change",
    "counterpart", "worker"
  ))
  expect_equal(
    rows$name, c("<whole>", "f", "leaf", "added", "slow", "gone", "steady")
  )
  expect_equal(rows$change, c(800, 800, 600, 300, 600, -100, 0))
  expect_equal(rows$self.change, c(0, 0, 600, 300, 0, -100, 0))
  expect_equal(rows$verdict, rep(c("slower", "faster", "same"), c(5L, 1L, 1L)))
  expect_true(all(is.na(rows$old.alloc)))
})

test_that("with three versions, each row has the times of all", {
  version <- function(...) rep(list(block_of(c(...))), 20L)
  rows <- as.data.frame(judge_record(record_of(
    a = version(f = 1, g = 1), b = version(f = 1, g = 3),
    c = version(f = 1, h = 1)
  )))
  expect_equal(rows$version, rep(c("b", "c"), 3:4))
  g <- rows[rows$name == "g", ]
  expect_equal(c(g$a.time, g$b.time, g$c.time), c(1, 1, 3, 3, 0, 0))
  expect_equal(g$verdict, c("slower", "faster"))
})

test_that("call paths are those where a change starts", {
  x <- prof_diff(
    profile_of("f > a > p" = 500, "f > b > p" = 500),
    profile_of("f > a > p" = 1500, "f > b > p" = 500, "f > c > d > e" = 400)
  )
  paths <- diff_tree(x)
  expect_equal(
    path_labels(paths, origin_paths(paths), 80L, ascii_glyphs),
    c("f > a > p", "f > c (appeared)")
  )
  first <- origin_paths(paths)[[1L]]
  expect_equal(path_labels(paths, first, 7L, ascii_glyphs), "... p")
})
