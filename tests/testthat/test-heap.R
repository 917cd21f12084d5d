heap_profile <- function(levels, names) {
  prof_read(local_log(c(
    paste("memory profiling:", plain),
    sprintf(":0:%d:%d:0:\"%s\" ", levels, levels, names)
  )))
}

exported <- function(x) {
  prof_read(prof_write(x, withr::local_tempfile(), "rprof"))
}

test_that("what removed samples allocated is not charged to the others", {
  x <- heap_profile(c(0L, 100L, 101L, 300L, 302L), c("a", "b", "a", "b", "a"))
  kept <- prof_filter(x, drop = "b")
  expect_identical(by_path(exported(kept), "alloc"), c(a = 24))
  expect_identical(by_path(exported(kept), "cons"), c(a = 3))
  series <- summary_rprof(kept, memory = "tseries")
  expect_identical(series$vsize.large, c(0, 8, 16))
  levels <- summary_rprof(kept, memory = "tseries", diff = FALSE)
  expect_identical(levels$nodes, c(0, 101, 302))
})

test_that("joined logs allocate nothing between them", {
  x <- c(heap_profile(0:1, "a"), heap_profile(50:51, "a"))
  expect_identical(by_path(exported(x), "alloc"), c(a = 16))
})

test_that("levels stay between zero and the truth, and never invent a rise", {
  withr::local_seed(1L)
  for (i in 1:20) {
    x <- heap_profile(sample(100L, 30L), sample(c("a", "b"), 30L, TRUE))
    expect_identical(close_heap_gaps(x), x)
    kept <- prof_filter(x, drop = "b")$samples
    closed <- close_heap_gaps(prof_filter(x, drop = "b"))$samples$large
    expect_true(all(closed >= 0 & closed <= kept$large))
    expect_true(all(diff(closed) <= kept$alloc[-1L]))
  }
})

test_that("a fall across removed samples is drawn as no collection", {
  x <- heap_profile(c(50L, 60L, 9L, 10L, 2L), c("a", "a", "b", "a", "a"))
  withr::local_pdf(NULL)
  slices <- plot(prof_filter(x, drop = "b"), "memory")
  expect_identical(slices$collections, c(0L, 0L, 0L, 1L))
  x$samples$duration[3:4] <- c(0, 0.04)
  slices <- plot(x, "memory")
  expect_equal(slices$xmin[-1L], slices$xmax[-5L])
})
