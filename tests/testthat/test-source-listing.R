test_that("source is printed with each line's cost", {
  local_console()
  x <- slow_loop_profile()
  expect_snapshot(prof_source(x))
  expect_snapshot(prof_source(x, "jobs.R", n = 1, context = 1, width = 60))
  expect_snapshot(prof_source(x, n = 2, context = 0, sort = "alloc"))
})

test_that("context = Inf shows the whole file", {
  local_console()
  lines <- listing_of(slow_loop_profile(), context = Inf)
  expect_length(grep("# note", lines), 6L)
  expect_false(any(grepl("...", lines, fixed = TRUE)))
})

two_file_profile <- function() {
  prof_read(local_log(c(
    "line profiling: sample.interval=1000000", "#File 1: a.R", "#File 2: b.R",
    rep(c('2#2 "g" 1#1 "f" ', '1#1 "f" ', '"h" '), c(6, 2, 2))
  )))
}

test_that("files come hottest first, and bars tell self from total", {
  local_console()
  x <- two_file_profile()
  x$files$text <- list("g()", c("g <- function()", "  spin()"))[
    match(x$files$path, c("a.R", "b.R"))
  ]
  lines <- listing_of(x)
  expect_identical(grep("^[ab].R$", lines, value = TRUE), c("b.R", "a.R"))
  expect_match(lines, "8.0 +2.0 20% ##------ 1  g\\(\\)$", all = FALSE)
  expect_match(lines, "20% of the time has no line", all = FALSE)
  expect_false("b.R" %in% listing_of(x, "a.R"))
})

test_that("lines whose text is gone still have their figures", {
  local_console()
  expect_match(
    listing_of(two_file_profile()), "60% #+ +2  \\(no source; in g\\)",
    all = FALSE
  )
})

test_that("workers' lines are listed apart", {
  local_console()
  x <- with_worker_process(prof_read(local_log(c(
    "line profiling: sample.interval=1000000", "#File 1: a.R",
    rep(c('1#1 "f" ', '1#1 "f" "<workers>" '), c(10, 40))
  ))))
  expect_match(
    paste(listing_of(x), collapse = " "),
    "10.0 100% .*worker-seconds.* 40.0 100%"
  )
})

test_that("a profile without lines says how to get them", {
  x <- profile_of(f = 1)
  expect_message(result <- prof_source(x), class = "proftree_message_no_lines")
  expect_identical(result, x)
})

test_that("bad arguments are refused", {
  x <- two_file_profile()
  expect_error(prof_source(x, "c.R"), class = "proftree_error_not_found")
  expect_error(prof_source(x, context = -1), class = "proftree_error_argument")
  expect_error(
    prof_source(x, sort = "gc"), class = "proftree_error_not_recorded"
  )
  expect_error(prof_source(1), class = "proftree_error_argument")
})
