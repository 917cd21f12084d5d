mib <- 2^20

# A sample with this many MiB in large vectors.
at_level <- function(level, stack = "\"f\" ") {
  sprintf(":0:%.0f:0:0:%s", level * mib / 8, stack)
}

summary_of <- function(log_lines, ...) {
  summary_rprof(local_log(log_lines), ...)
}

totals_of <- function(log_lines, ...) {
  table <- summary_of(log_lines, ...)$by.total
  stats::setNames(table$total.time, rownames(table))
}

growth_of <- function(log_lines, ...) {
  as.vector(summary_of(log_lines, memory = "both", ...)$by.total$mem.total)
}

expect_same_summary <- function(path, ...) {
  ours <- summary_rprof(path, ...)
  theirs <- utils::summaryRprof(path, chunksize = 1e6, ...)
  attr(ours, "call") <- attr(theirs, "call") <- NULL
  testthat::expect_identical(ours, theirs)
}

# A log that summaryRprof() reads correctly. Its heap starts empty.
random_log <- function(memory, lines, samples, interval) {
  names <- c("a", "A", "b", "B", ".c", "_d", "[[", "p::e", "<Anonymous>", "g1")
  stacks <- replicate(sample(40L, 1L), {
    depth <- sample(6L, 1L)
    place <- sprintf("%d#%d ", sample(4L, depth, TRUE), sample(12L, depth))
    place[!lines | stats::runif(depth) < 0.4] <- ""
    paste0(
      if (stats::runif(1L) < 0.2) "\"<GC>\" ",
      paste0(place, "\"", sample(names, depth, TRUE), "\" ", collapse = ""),
      if (lines && stats::runif(1L) < 0.2) "1#30 "
    )
  })
  level <- function() c(0L, sample(5e6L, samples - 1L, TRUE))
  c(
    paste0(
      if (memory) "memory profiling: ", "GC profiling: ",
      if (lines) "line profiling: ", "sample.interval=", interval
    ),
    if (lines) paste0("#File ", 1:4, ": ", c("/p/q/z.R", "", "B.R", "./r/a.R")),
    paste0(
      if (memory) paste0(":", level(), ":", level(), ":", level(), ":3:"),
      sample(stacks, samples, TRUE)
    )
  )
}

test_that("the arguments are summaryRprof()'s", {
  expect_identical(formals(summary_rprof), formals(utils::summaryRprof))
})

test_that("tables of times are identical on generated logs", {
  withr::local_seed(1L)
  for (i in 1:40) {
    samples <- sample(c(2L, 32L, 160L, 800L, 333L), 1L)
    interval <- sample(c("20000", "10000", "1000", "5000", "100000"), 1L)
    path <- local_log(random_log(TRUE, TRUE, samples, interval))
    for (lines in c("hide", "show", "both")) {
      expect_same_summary(
        path, memory = sample(c("none", "b"), 1L), lines = lines,
        basenames = sample(0:4, 1L)
      )
    }
    expect_same_summary(local_log(random_log(FALSE, FALSE, samples, interval)))
  }
})

test_that("a percentage that ends in a half is rounded alike", {
  stacks <- rep(c("\"a\" ", "\"b\" ", "\"c\" "), c(1L, 7L, 24L))
  expect_same_summary(local_log(c("sample.interval=100000", stacks)))
})

test_that("series and statistics are identical on generated logs", {
  withr::local_seed(2L)
  for (i in 1:20) {
    interval <- sample(c("20000", "1000", "15000", "100"), 1L)
    path <- local_log(random_log(TRUE, FALSE, sample(2:300, 1L), interval))
    diff <- i %% 2L == 0L
    expect_same_summary(
      path, memory = "tseries", diff = diff, index = sample(c(-7:0, 2:7), 2L)
    )
    index <- sample(c(-4:-1, 1:4), 1L)
    expect_same_summary(path, memory = "stats", diff = diff, index = index)
  }
})

test_that("odd but sound logs are identical", {
  expect_same_summary(local_log(plain))
  empty <- local_log(paste("memory profiling:", with_lines))
  expect_same_summary(empty, memory = "both", lines = "show")
  expect_same_summary(local_log(c(plain, "f g ", "g ")))
  expect_same_summary(local_log(paste0(c(plain, "\"f\" \"g\" "), "\r")))
  gaps <- local_log(c(with_memory, at_level(0:2, c("\"f\" ", "", "\"g\" "))))
  expect_same_summary(gaps, memory = "both")
  places <- local_log(c(with_lines, "3#4 \"f\" ", "1#9 ", "\"g\" "))
  for (lines in c("hide", "show", "both")) {
    expect_same_summary(places, lines = lines)
  }
  cut_short <- strrep(paste0("\"", strrep("n", 97L), "\" "), 100L)
  expect_same_summary(local_log(c(plain, cut_short)))
  levels <- local_log(c(with_memory, at_level(0:2, "\"f\" \"g\" ")))
  expect_same_summary(levels, memory = "stats", exclude = "\"g\"")
  expect_named(
    summary_rprof(levels, memory = "stats", index = 0)[5:6],
    c("stack:1", "stack:-1")
  )
})

test_that("published logs are identical where summaryRprof() is right", {
  misread <- c(
    "fdrdep-appended.out", "profvis-test-parse.out", "aprof-cut.out",
    "treemap-damaged.out"
  )
  for (path in published_logs()) {
    if (basename(path) %in% misread) {
      ours <- suppressWarnings(summary_rprof(path))
      expect_match(rownames(ours$by.total), "(?s)^\".*\"$|^<no", perl = TRUE)
      wall <- prof_info(suppressWarnings(prof_read(path)))$wall
      expect_true(ours$sampling.time > 0 && ours$sampling.time <= wall + 1e-9)
      next
    }
    text <- readLines(path)
    has <- function(flag) grepl(flag, text[[1L]], fixed = TRUE)
    for (memory in c("none", if (has("memory")) "both")) {
      for (lines in c("hide", if (has("line")) c("show", "both"))) {
        expect_same_summary(path, memory = memory, lines = lines)
      }
    }
    if (has("memory") && !any(startsWith(text, "#File"))) {
      expect_same_summary(path, memory = "stats", diff = FALSE)
      expect_identical(
        lapply(summary_rprof(path, memory = "tseries"), `[`, -1L),
        lapply(utils::summaryRprof(path, memory = "tseries"), `[`, -1L)
      )
    }
  }
})

test_that("differences 1 to 3: a name is read whole", {
  expect_named(totals_of(c(plain, "\"a b\" \"g\" ")), c("\"a b\"", "\"g\""))
  spaced <- c(with_lines, "\"a b\" ", "\"a c\" ")
  expect_named(totals_of(spaced), c("\"a b\"", "\"a c\""))
  expect_named(totals_of(spaced, lines = "show"), "<no location>")
  for (name in c("\"a\nb\"", "\"a\rb\"")) {
    broken <- summary_of(c(plain, paste(name, "\"g\" ")))
    expect_identical(broken$sampling.time, 0.02)
    expect_identical(rownames(broken$by.self), name)
  }
})

test_that("differences 4 to 7: appended runs keep their own settings", {
  slower <- c(plain, "\"f\" ", "sample.interval=100000", "\"g\" ")
  expect_identical(totals_of(slower), c("\"g\"" = 0.1, "\"f\"" = 0.02))
  expect_equal(summary_of(slower)$sampling.time, 0.12)
  files <- c(
    with_lines, "#File 1: a.R", "1#2 \"f\" ",
    with_lines, "#File 1: b.R", "1#2 \"g\" "
  )
  expect_identical(
    totals_of(files, lines = "show"), c("a.R#2" = 0.02, "b.R#2" = 0.02)
  )
  mixed <- c(plain, "\"f\" ", with_memory, at_level(1))
  expect_identical(totals_of(mixed), c("\"f\"" = 0.04))
  expect_identical(rownames(summary_of(mixed, memory = "tseries")), "0.04")
  twice <- c(with_memory, at_level(0:1), with_memory, at_level(5:6))
  expect_identical(growth_of(twice), 2)
  expect_identical(
    summary_of(twice, memory = "tseries")$vsize.large, c(0, 1, 0, 1) * mib
  )
})

test_that("differences 8 to 11 and 16: chunks lose nothing", {
  expect_identical(growth_of(c(with_memory, at_level(0:3)), chunksize = 2), 3)
  expect_identical(growth_of(c(with_memory, at_level(0:3)), chunksize = 3), 3)
  expect_identical(growth_of(c(with_memory, at_level(0:5000))), 5000)
  gap <- c(with_memory, at_level(0), at_level(1, ""), at_level(2:5))
  expect_identical(
    rownames(summary_of(gap, memory = "tseries", chunksize = 3)),
    c("0.02", "0.06", "0.08", "0.1", "0.12")
  )
  expect_identical(
    summary_of(gap, memory = "stats", chunksize = 3)[[1L]][["samples"]], 5
  )
  late <- c(with_lines, "\"f\" ", "#File 1: a.R", "1#2 \"g\" ")
  expect_identical(summary_of(late, chunksize = 1)$sampling.time, 0.04)
})

test_that("differences 12 to 15: series have the right rows and labels", {
  log <- c(
    paste("memory profiling:", with_lines), "#File 1: a.R",
    at_level(100:102, "1#2 \"f\" \"g\" \"h\" ")
  )
  label <- function(...) summary_of(log, memory = "tseries", ...)[[5L]][[1L]]
  expect_identical(label(index = -1), "\"f\"")
  expect_identical(label(index = -2, lines = "both"), "a.R#2:\"f\"")
  statistics <- summary_of(log, memory = "stats")[["\"h\":\"g\""]]
  expect_identical(statistics[["max.vsize.large"]], mib)
  expect_identical(label(index = 1), "\"h\"")
  expect_identical(label(exclude = "g"), "\"h\":\"f\"")
  expect_identical(label(index = 1, exclude = letters), "<no location>")
})

test_that("differences 17, 18 and 22: what is no sample makes no row", {
  for (header in c(plain, with_lines)) {
    expect_length(totals_of(c(header, "\"f\" ", "", "\"g\" ")), 2L)
  }
  for (cut in c(":0:1:0:0:\"f\" \"ma", ":0:13")) {
    path <- local_log(c(with_memory, at_level(0)))
    cat(cut, file = path, append = TRUE)
    expect_warning(
      result <- summary_rprof(path, memory = "both"),
      class = "proftree_warning_damaged"
    )
    expect_identical(rownames(result$by.total), "\"f\"")
  }
  expect_error(
    summary_of(c("hello", "world")), class = "proftree_error_not_a_log"
  )
})

test_that("differences 19 and 20: files stay apart", {
  by_line <- function(paths, line = 2L) {
    files <- seq_along(paths)
    log <- c(
      with_lines, paste0("#File ", files, ": ", paths),
      paste0(files, "#", rep(line, each = length(paths)), " \"f\" ")
    )
    rownames(summary_of(log, lines = "show")$by.line)
  }
  expect_identical(
    by_line(c("x/p/a.R", "x/q/a.R", "x/q/z.R")),
    c("p/a.R#2", "q/a.R#2", "z.R#2")
  )
  expect_setequal(by_line(c("a.R", "/a.R")), c("a.R#2", "/a.R#2"))
  expect_identical(by_line("C:\\x\\a.R"), "a.R#2")
  expect_identical(
    by_line(c("a#1.R", "a#2.R"), 1:2),
    c("a#1.R#1", "a#1.R#2", "a#2.R#1", "a#2.R#2")
  )
})

test_that("difference 21: rounding keeps a sample's time", {
  expect_identical(totals_of(c("sample.interval=15000", "\"f\" "))[[1L]], 0.015)
  expect_identical(totals_of(c("sample.interval=100", "\"f\" "))[[1L]], 1e-4)
})

test_that("a profile gives what its log gives", {
  withr::local_seed(3L)
  path <- local_log(random_log(TRUE, TRUE, 200L, "20000"))
  x <- read_logs(path)$profile
  for (memory in c("none", "both", "tseries")) {
    expect_identical(
      summary_rprof(x, memory = memory, lines = "both"),
      summary_rprof(path, memory = memory, lines = "both")
    )
  }
  empty <- summary_rprof(prof_read(local_log(plain)))
  expect_identical(c(nrow(empty$by.self), empty$sampling.time), c(0, 0))
})

test_that("a recorded profile is weighed by its clock, without workers", {
  x <- profile_of("f > g" = 1, f = 2, "<workers> > w" = 1)
  x$info$sampler <- "proftree"
  x$processes <- list(pid = 1:2, worker = c(NA, "1"))
  x$samples$process <- c(1L, 1L, 1L, 2L)
  x$samples$stack[[3L]] <- 0L
  x$samples$duration <- c(0.5, 0.25, 0.25, 9)
  x$samples$cpu <- c(0, 0.25, 0.25, 9)
  table <- summary_rprof(x)$by.total
  expect_identical(rownames(table), c("\"f\"", "\"g\"", "<no location>"))
  expect_identical(table$total.pct, c(75, 50, 25))
  expect_equal(summary_rprof(update(x, real.time = FALSE))$sampling.time, 0.5)
})

test_that("bad arguments and missing data get classed errors", {
  path <- local_log(c(plain, "\"f\" "))
  bad <- list(
    list(memory = "x"), list(lines = 1), list(basenames = -1),
    list(memory = "stats", index = 1:2), list(memory = "ts", index = NA),
    list(memory = "ts", diff = NA), list(memory = "ts", exclude = 1)
  )
  for (arguments in bad) {
    expect_error(
      do.call(summary_rprof, c(path, arguments)),
      class = "proftree_error_argument"
    )
  }
  expect_error(summary_rprof(1), "`filename`")
  absent <- "proftree_error_not_recorded"
  expect_error(summary_rprof(path, memory = "both"), class = absent)
  expect_error(summary_rprof(path, lines = "show"), class = absent)
  expect_error(summary_of(with_memory, memory = "tseries"), class = absent)
})

test_that("printed statistics cannot drive the terminal", {
  log <- local_log(c(
    "memory profiling: sample.interval=20000", ":1:1:1:0:\"\033[2J\" "
  ))
  printed <- capture.output(summary_rprof(log, memory = "stats"))
  expect_identical(printed[[1L]], "index: \"\\033[2J\"")
})

test_that("a window that cuts the first sample leaves the interval", {
  x <- prof_filter(profile_of(f = 5), time = c(0.9, 4.5))
  expect_identical(summary_rprof(x)$sample.interval, 1)
})
