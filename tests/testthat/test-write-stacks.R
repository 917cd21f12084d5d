export_json <- function(x, format) {
  testthat::skip_if_not_installed("jsonlite")
  jsonlite::read_json(local_export(x, format))
}

# The seconds of each sample of a speedscope profile, named by its path.
speedscope_samples <- function(json, index = 1L) {
  names <- vapply(json$shared$frames, `[[`, "", "name")
  profile <- json$profiles[[index]]
  stats::setNames(unlist(profile$weights) / 1e9, vapply(
    profile$samples,
    function(stack) paste(names[unlist(stack) + 1L], collapse = " > "), ""
  ))
}

chrome_events <- function(x) {
  events <- export_json(x, "chrome")$traceEvents
  events <- Filter(function(event) event$ph == "X", events)
  vapply(events, function(event) {
    paste(event$pid, event$cat, event$name, event$ts / 1e6, event$dur / 1e6)
  }, "")
}

test_that("folded stacks have self time per run, in whole nanoseconds", {
  paths <- c("f > g", "f", "f > g", "h")
  x <- timed_profile(paths, c(2, 2, 2, 1) / 1e4, runs = 2)
  x$samples$stack[[4L]] <- 0L
  expected <- c("<top level> 50000", "f 100000", "f;g 200000")
  expect_equal(export_lines(x, "folded"), expected)
  expect_equal(export_lines(prof_invert(x), "folded"), expected)
  expect_equal(export_lines(prof_focus(x, "f"), "folded"), expected[-1L])
})

test_that("folded names cannot be misread", {
  x <- timed_profile("a;b > c > step 2", native = c(c = "x.so"))
  expect_equal(export_lines(x, "folded"), "a:b;c [x.so];step_2 1000000000")
})

test_that("folded stacks give workers a root of their own", {
  lines <- export_lines(profile_in_lanes(), "folded")
  expect_equal(sub("000000000$", "", lines), c(
    "<top level>;f 1", "<top level>;f;wait 4",
    "<workers>;g 3", "<workers>;g;h 3"
  ))
})

test_that("speedscope has all runs in order, with repeats joined", {
  x <- timed_profile(c("f > g", "h", "f > g", "f"), c(1, 0, 2, 4e-5), runs = 2)
  expect_equal(
    speedscope_samples(export_json(x, "speedscope")), c("f > g" = 3, f = 4e-5)
  )
})

test_that("speedscope has a profile for each process", {
  json <- export_json(profile_in_lanes(), "speedscope")
  expect_equal(lapply(1:3, speedscope_samples, json = json), list(
    c("f > wait" = 4, f = 1), c(g = 3), c("g > h" = 3)
  ))
  expect_equal(json$profiles[[3L]]$name, "node 2 (pid 102): real time")
  expect_equal(json$profiles[[3L]]$endValue, 3e9)
})

test_that("names stay text in JSON", {
  x <- profile_of(f = 1)
  x$functions$name <- x$label <- "\u00e9\"\\u</script>\n\u0001"
  shown <- "\u00e9\"\\u</script>\\n\\001"
  expect_named(speedscope_samples(export_json(x, "speedscope")), shown)
  expect_equal(chrome_events(x)[[2L]], paste("1 R", shown, "0 1"))
})

test_that("a Chrome trace nests spans, callers first, a process a worker", {
  x <- timed_profile(c("f > c", "f > c", "f", "g"), native = c(c = "x.so"))
  expect_equal(chrome_events(x), c(
    "1 R <top level> 0 4", "1 R f 0 3", "1 native c [x.so] 0 2", "1 R g 3 1"
  ))
  expect_equal(chrome_events(profile_in_lanes())[-(1:3)], c(
    "2 R <workers> 0 3", "2 R g 0 3", "3 R <workers> 0 3", "3 R g 0 3",
    "3 R h 0 3"
  ))
})

test_that("a function ends before its next call starts", {
  events <- export_json(timed_profile(c("g > f", "f")), "chrome")$traceEvents
  expect_equal(
    unlist(lapply(events, `[[`, "dur")),
    c(2e6, 1e6, 1e6, 1e6) - c(0, 1, 1, 0) / 1024,
    tolerance = 0
  )
})

test_that("an empty profile is valid JSON", {
  expect_length(export_json(empty_profile(), "speedscope")$profiles, 1L)
  expect_length(chrome_events(empty_profile()), 0L)
})
