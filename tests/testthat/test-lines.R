test_that("a line gets the time of callees that have no source", {
  lines <- prof_lines(profile_at(c(
    rep("f:4 > rbind > rbind.data.frame", 3), "f:3", "f:5 > g:9 > sum"
  )))
  expect_named(lines, c(
    "file", "line", "fun", "samples", "total", "self", "cpu", "wait", "gc",
    "alloc", "release", "dups", "cons", "source"
  ))
  expect_equal(lines$line, c(4L, 3L, 9L, 5L))
  expect_equal(lines$fun, c("f", "f", "g", "f"))
  expect_equal(lines$self, c(3, 1, 1, 0))
  expect_equal(lines$total, c(3, 1, 1, 1))
  expect_equal(lines$source, rep(NA_character_, 4))
})

test_that("a line counts once in a sample", {
  lines <- prof_lines(profile_at("f:2 > f:2 > f:2 > f:3"))
  expect_equal(lines$total, c(1, 1))
})

test_that("with no text, a lazy argument's line goes to its writer", {
  lines <- prof_lines(profile_at(c(
    "f:8 > paste:8 > slow", "g:2 > tryCatch > doTryCatch:3 > slow",
    "source > eval > eval:20"
  )))
  expect_equal(
    lines$fun[match(c(8, 3, 20), lines$line)], c("f", "g", "<top level>")
  )
})

test_that("console functions in a log do not share a line", {
  lines <- prof_lines(profile_at(c("f:2", "f:2", "g:2"), path = ""))
  expect_equal(lines$fun, c("f", "g"))
  expect_equal(lines$self, c(2, 1))
})

test_that("a profile with no lines says how to get them", {
  expect_message(
    lines <- prof_lines(profile_of(f = 1)), "line.profiling",
    class = "proftree_message_no_lines"
  )
  expect_identical(lines, prof_lines(profile_at("f:1"))[0, ])
})

test_that("text that is too short gives NA, and what is not text an error", {
  x <- profile_at(c("f:1", "f:3"))
  x$files$text <- list(c("one", "two"))
  expect_equal(prof_lines(x)$source, c("one", NA))
  x$files$text <- list(sum)
  expect_error(prof_lines(x), class = "proftree_error_malformed")
})
