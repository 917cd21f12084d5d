test_that("a log comes back line for line", {
  lines <- c(
    "memory profiling: GC profiling: line profiling: sample.interval=20000",
    "#File 1: a b.R",
    ":10:3000000000:560:2:\"<GC>\" 1#2 \"f\" 1#9 ",
    ":11:5:616:0:\"x[[\"a\"]]\" \"doTryCatch\" \"f\" \"f\" ",
    ":11:5:616:7:1#9 "
  )
  x <- prof_read(local_log(lines))
  expect_equal(export_lines(x, "rprof"), lines)
  expect_equal(export_lines(prof_invert(x), "rprof"), lines)
})

test_that("every call path is right to within one interval", {
  withr::local_seed(1L)
  x <- update(random_timed_profile(2000L), collapse.recursion = FALSE)
  log <- prof_read(local_export(x, "rprof"), collapse.recursion = FALSE)
  expected <- by_path(x)
  actual <- by_path(log)[names(expected)]
  interval <- prof_info(log)$interval
  expect_lte(max(abs(replace(actual, is.na(actual), 0) - expected)), interval)
  expect_lte(abs(prof_info(log)$wall - prof_info(x)$wall), interval)
})

test_that("a regular pattern does not fall in step with the interval", {
  x <- timed_profile(rep(c("short", "long", "long"), 3000L), c(3, 10, 7) / 1e4)
  times <- utils::summaryRprof(local_export(x, "rprof"))$by.self
  expect_lt(max(abs(times$self.time - c(5.1, 0.9))), 0.0015)
})

test_that("a log has all runs, on the view's clock, in order", {
  x <- timed_profile(
    c("f", "sleep", "f"), c(1, 6, 3),
    cpu = c(1, 0, 3), runs = 2
  )
  log <- prof_read(local_export(x, "rprof"))
  expect_equal(by_path(log), c(sleep = 6, f = 4))
  expect_equal(rle(prof_samples(log)$stack)$values, c("f", "sleep", "f"))
  log <- prof_read(local_export(update(x, real.time = FALSE), "rprof"))
  expect_equal(by_path(log), c(f = 4))
})

test_that("a long wait does not make a huge log", {
  x <- timed_profile(c("f", "f", "sleep"), c(1e-4, 1e-4, 3600))
  expect_lt(length(export_lines(x, "rprof")), 2e5)
})

test_that("duplications are counted once, and unknown levels filled in", {
  x <- timed_profile(
    c("f", "f", "g"), c(1, 0, 2.5),
    small = c(8, NA, 16), large = 0, nodes = 0, dups = c(2, 3, 4)
  )
  expect_equal(unique(export_lines(x, "rprof")[-1L]), c(
    ":1:0:0:2:\"f\" ", ":1:0:0:0:\"f\" ", ":2:0:0:7:\"g\" ", ":2:0:0:0:\"g\" "
  ))
})

test_that("names stay one token, and top-level time is kept", {
  x <- timed_profile(c("f > g", "f > c", "f"), native = c(c = "my lib.so"))
  x$functions$name[x$functions$name == "g"] <- "a\n\" \"b"
  x$samples$stack[[3L]] <- 0L
  expect_equal(export_lines(x, "rprof")[-1L], c(
    "\"a\\n\"_\"b\" \"f\" ", "\"c_[my_lib.so]\" \"f\" ", "\"<top_level>\" "
  ))
  expect_equal(export_lines(update(x, native = FALSE), "rprof")[[3L]], "\"f\" ")
})

test_that("workers are left out, unless they are all there is", {
  x <- profile_in_lanes()
  expect_message(path <- local_export(x, "rprof", environment()),
    class = "proftree_message_workers"
  )
  expect_equal(by_path(prof_read(path)), c(f = 5, "f > wait" = 4))
  path <- local_export(prof_focus(x, "<workers>"), "rprof")
  expect_equal(by_path(prof_read(path)), c(g = 6, "g > h" = 3))
})

test_that("our own names have no spaces in a log, and get them back", {
  names <- c(
    "function (a.R:3)", "my_f (<console: f>:12)", "<deep stack>",
    "<not sampled>", "x_(y)"
  )
  x <- profile_from(names)
  path <- prof_write(x, withr::local_tempfile(), "rprof")
  expect_setequal(
    rownames(utils::summaryRprof(path)$by.self),
    sprintf("\"%s\"", chartr(" ", "_", names))
  )
  expect_identical(by_path(prof_read(path)), by_path(x))
})
