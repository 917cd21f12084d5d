test_that("a profile prints as its header and its tree", {
  local_console()
  expect_snapshot(slow_loop_profile())
  expect_snapshot(print(slow_loop_profile(), width = 60))
  expect_snapshot(print(slow_loop_profile(), n = 4, unit = "s", width = 110))
  expect_snapshot(print(slow_loop_profile(), sort = "alloc", threshold = 0.15))
  expect_snapshot(prof_invert(slow_loop_profile()))
})

test_that("a profile prints in Unicode", {
  local_console(unicode = TRUE)
  expect_snapshot(print(slow_loop_profile(), width = 100))
})

test_that("colour changes no text", {
  x <- slow_loop_profile()
  local_console()
  plain <- format(x)
  local_console(colour = TRUE)
  expect_true(any(cli::ansi_has_any(format(x))))
  expect_identical(cli::ansi_strip(format(x)), plain)
})

test_that("print() writes what format() returns, and returns the profile", {
  x <- profile_of("f > g" = 60)
  lines <- capture.output(result <- withVisible(print(x, n = 1)))
  expect_identical(lines, format(x, n = 1))
  expect_identical(result, list(value = x, visible = FALSE))
  expect_output(print(list(x), digits = 3), "60 samples")
})

test_that("bad arguments are refused by name", {
  x <- profile_of(f = 1)
  bad <- list(
    n = 0, n = 1.5, depth = -1, threshold = 5, unit = "days", sort = "name",
    width = 5, width = NA, depht = 2
  )
  for (i in seq_along(bad)) {
    expect_error(
      do.call(print, c(list(x), bad[i])), names(bad)[[i]],
      class = "proftree_error_argument"
    )
  }
  expect_error(print(x, sort = "alloc"), class = "proftree_error_not_recorded")
  x$stacks$frame <- 9L
  expect_error(print(x), class = "proftree_error_malformed")
})

test_that("columns with nothing in them go", {
  local_console()
  titles <- function(x, ...) {
    strsplit(trimws(grep("total", format(x, ...), value = TRUE)), " +")[[1L]]
  }
  expect_identical(titles(profile_of(f = 1)), c("total", "self"))
  x <- slow_loop_profile()
  expect_identical(titles(x), c("total", "self", "wait", "alloc"))
  expect_identical(titles(x, n = 3), c("id", "total", "self", "wait", "alloc"))
  expect_false("wait" %in% titles(update(x, real.time = FALSE)))
  expect_true("gc" %in% titles(x, sort = "gc"))
})

test_that("workers are a tree apart, with shares of their own time", {
  local_console()
  x <- with_worker_process(profile_of(
    "mclapply > select" = 60, "<workers> > run > fit" = 90,
    "<workers> > run > load" = 30
  ))
  x$label <- "job()"
  expect_snapshot(x)
  expect_length(printed_rows(x, n = 5), 5L)
  expect_identical(
    printed_names(prof_focus(x, "fit")), c("<workers>", "`- fit")
  )
})

test_that("the default fits 30 lines whatever the notes", {
  local_console()
  counts <- stats::setNames(100:1, sprintf("main > f%d > <waiting>", 1:100))
  x <- profile_of(counts = counts)
  x$info[c("status", "skipped", "child.cpu")] <- list("error", 2, 1e4)
  for (width in c(60, 80, 200)) {
    expect_lte(length(format(x, width = width)), 30L)
    expect_gte(length(format(x, width = width)), 27L)
  }
})

test_that("users' text stays text", {
  local_console()
  x <- slow_loop_profile()
  odd <- "{stop()}%s\033[2J\a"
  x$label <- x$functions$name[x$functions$name == "rbind"] <- odd
  x$files$path <- odd
  x$files$text[[1L]][] <- odd
  views <- list(
    format(x, width = 200), format(summary(x), width = 200),
    listing_of(x, width = 200)
  )
  for (lines in views) {
    expect_false(any(grepl("[[:cntrl:]]", lines)))
    shown <- gregexpr("{stop()}%s\\033[2J\\a", lines, fixed = TRUE)
    expect_gte(sum(unlist(shown) > 0L), 4L)
  }
})

test_that("no view is wider than the console or longer than its budget", {
  withr::local_seed(1L)
  names <- c(
    letters[1:8], "lapply", strrep("long.name", 12L), "\u65e5\u672c\u8a9e",
    strrep("\u5e45", 50L), "a\033b", "<GC>"
  )
  for (i in 1:60) {
    local_console(i %% 2L == 0L && l10n_info()[["UTF-8"]], i %% 3L == 0L)
    x <- random_console_profile(names)
    x$view$inverted <- i %% 5L == 0L
    width <- sample(c(20:80, 200), 1L)
    n <- sample(c(2:30, Inf), 1L)
    sort <- sample(c("total", "self", "alloc", "wait", "samples"), 1L)
    lines <- format(
      x, n = n, width = width, sort = sort, threshold = i %% 2 / 50
    )
    others <- c(format(summary(x), width = width), suppressMessages(
      listing_of(x, width = width, sort = sort)
    ))
    expect_lte(max(nchar(cli::ansi_strip(c(lines, others)), "width")), width)
    local_console()
    expect_lte(length(printed_rows(x, n = n, width = max(width, 60))), n)
  }
})
