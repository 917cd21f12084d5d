test_that("the header has the figures per run", {
  local_console()
  expect_identical(format(slow_loop_profile(), width = 200)[1:3], c(
    "slow_loop()",
    paste(
      "631 ms per run, 2 runs | CPU 512 ms | waiting 119 ms | GC 41 ms |",
      "164 MB allocated | peak heap 60 MB | 1,262 samples"
    ),
    ""
  ))
})

test_that("the header says what the reader must know, and only then", {
  local_console()
  notes <- function(...) {
    x <- slow_loop_profile()
    x$info[...names()] <- list(...)
    grep("^!", format(x, width = 200), value = TRUE)
  }
  expect_length(notes(first.run = 0.7, thread.cpu = 0.01, child.cpu = 0), 0L)
  expect_identical(
    notes(first.run = 3),
    "! The first run took 3 s: see prof_filter(x, run = \"first\")."
  )
  expect_match(notes(thread.cpu = 4), "Other threads used 2 s of CPU per run")
  expect_match(notes(child.cpu = 4), "Child processes used 2 s")
  expect_match(notes(status = "error"), "ended in an error")
  expect_match(notes(status = "interrupted"), "was interrupted")
  expect_match(notes(status = "stopped"), "recording stopped")
  expect_match(notes(skipped = 1200), "1,200 damaged lines")
})

test_that("the header names the view", {
  x <- slow_loop_profile()
  expect_match(printed_text(update(x, real.time = FALSE)), "are CPU time")
  expect_match(printed_text(prof_invert(x)), "Bottom up")
})

test_that("few samples get a warning, unless they measure a wait", {
  x <- profile_of(Sys.sleep = 2)
  expect_match(printed_text(x), "Too few samples")
  x$info$sampler <- "proftree"
  x$samples$cpu <- c(0, 0)
  expect_false(grepl("Too few", printed_text(x)))
})

test_that("a log's memory is called a lower bound", {
  x <- prof_read(local_log(c(
    "memory profiling: sample.interval=1000",
    ':0:0:0:0:"f" ', ':0:1000000:0:0:"f" '
  )))
  expect_match(printed_text(x), "8 MB allocated (lower bound)", fixed = TRUE)
  expect_match(
    printed_text(summary(x)), "Allocators (lower bound)", fixed = TRUE
  )
})

test_that("an empty profile says so", {
  x <- prof_read(local_log("sample.interval=1000"))
  expected <- c(x$label, "0 s | 0 samples", "! This profile has no samples.")
  expect_identical(format(x), expected)
  expect_identical(format(summary(x)), expected)
})

test_that("special names are explained when they are on the screen", {
  x <- profile_of("<deep stack> > f" = 500, "<idle>" = 499, "<waiting>" = 1)
  text <- printed_text(x, threshold = 0.01)
  expect_match(text, "<deep stack> stands for .* <idle> is time")
  expect_false(grepl("<waiting> is", text))
  expect_match(printed_text(x), "<waiting> is")
})

test_that("a worker's special names have their own meanings", {
  x <- with_worker_process(profile_of(
    f = 60, "<workers> > <idle>" = 30, "<workers> > <transfer>" = 30
  ))
  for (text in c(printed_text(x), printed_text(summary(x)))) {
    expect_match(text, "waiting for its next task. <transfer> is a worker")
    expect_false(grepl("prompt", text))
  }
})
