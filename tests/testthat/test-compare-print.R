test_that("the verdict comes first, then functions and call paths", {
  x <- edit_diff()
  x$profiles$old$label <- "before.out"
  x$profiles$new$label <- "after.out"
  expect_snapshot(print(x))
  expect_snapshot(print(x, n = 2, width = 44))
  expect_output(expect_invisible(print(x)))
})

test_that("each kind of verdict is worded", {
  verdict <- function(old, new) {
    x <- prof_diff(profile_of(counts = old), profile_of(counts = new), 0)
    format(x, width = 200)[[1L]]
  }
  expect_equal(
    verdict(c(f = 4000), c(f = 2000)),
    "new is 2.00 times faster than old, 95% interval 1.86 to 2.15."
  )
  expect_equal(
    verdict(c(f = 4000), c(f = 4000)),
    "new: no detectable change from old, 95% interval -5.6% to +5.9%."
  )
  expect_match(
    verdict(c(f = 100, g = 900), c(f = 900, g = 100)),
    "no detectable change from old in the whole"
  )
})

test_that("a comparison says what it cannot know", {
  notes <- function(x) paste(format(x), collapse = " ")
  x <- profile_of(f = 9)
  expect_match(notes(prof_diff(x, x)), "drift.*widened by 10%.*A log counts")
  x$info$status <- "error"
  expect_match(notes(prof_diff(x, x)), "The profile of new is partial")
  once <- prof_compare(sqrt(1), sqrt(2), times = 1)
  expect_match(notes(once), "So few runs.*These were first runs")
})

test_that("lines fit any width, and names stay text", {
  name <- paste0("a\033[31m{x}%s", strrep("long", 30L))
  versions <- lapply(c(1, change = 3, alloc = 2), function(seconds) {
    rep(list(block_of(stats::setNames(c(seconds, 1), c(name, "g")))), 20L)
  })
  names(versions)[[1L]] <- name
  x <- judge_record(do.call(record_of, versions))
  for (width in c(20, 45, 80, 200)) {
    lines <- format(x, width = width)
    expect_lte(max(nchar(lines, "width")), width)
    expect_false(any(grepl("\033", lines, fixed = TRUE)))
  }
  expect_match(lines[[1L]], "^change is 2.00 times slower")
  expect_match(lines[[2L]], "^alloc is 1.50 times slower")
})

test_that("bad arguments for printing are refused", {
  x <- edit_diff()
  expect_error(format(x, n = 0), class = "proftree_error_argument")
  expect_error(format(x, unit = "days"), class = "proftree_error_argument")
  expect_error(format(x, rows = 3), class = "proftree_error_argument")
})
