# Forty blocks of a second's work, with `seconds` of collecting in some.
collecting <- function(blocks, seconds) {
  gc <- replace(numeric(40L), blocks, seconds)
  lapply(gc, function(gc) block_of(c(f = 1, "f > <GC>" = if (gc > 0) gc)))
}

with_garbage <- function(record, alloc, cons) {
  record$profiles <- Map(function(x, alloc, cons) {
    is_work <- !is_collection(x)
    x$samples[c("alloc", "cons")] <- list(alloc * is_work, cons * is_work)
    x
  }, record$profiles, alloc, cons)
  record
}

# Adds time off the processor to each block of each version.
with_load <- function(record, slowdowns) {
  for (version in 1:2) {
    slowdown <- slowdowns[[version]]
    samples <- record$profiles[[version]]$samples
    record$profiles[[version]]$samples$duration <-
      samples$cpu * slowdown[samples$run]
    record$blocks[[version]]$wall <- record$blocks[[version]]$cpu * slowdown
  }
  record
}

whole_times <- function(record) {
  rows <- as.data.frame(judge_record(record))
  c(rows$old.time[[1L]], rows$new.time[[1L]])
}

test_that("time lost to other programs is shared out by CPU time", {
  withr::local_seed(1L)
  work <- function(f) rep(list(block_of(c(f = f))), 40L)
  record <- with_load(
    record_of(old = work(1), new = work(1.1)),
    replicate(2L, stats::runif(40L, 1, 4), simplify = FALSE)
  )
  shared <- share_out_luck(record)
  expect_equal(shared$shared, "load")
  expect_equal(whole_times(shared), sum(whole_times(record)) * c(1, 1.1) / 2.1)
  expect_equal(by_function(judge_record(record))[["<whole>"]], "same")
  expect_equal(by_function(judge_record(shared))[["<whole>"]], "slower")
  expect_match(format(judge_record(shared)), "other programs", all = FALSE)
  record$blocks$new$thread.cpu <- record$blocks$new$cpu
  expect_null(share_out_luck(record)$shared)
})

test_that("load that one version brings on itself stays with it", {
  withr::local_seed(1L)
  work <- collecting(0L, 0)
  record <- with_load(
    record_of(old = work, new = work),
    list(rep(1, 40L), stats::runif(40L, 1, 3))
  )
  expect_null(share_out_luck(record)$shared)
})

test_that("collections are shared out by the garbage that caused them", {
  record <- record_of(old = collecting(1:6, 1), new = collecting(7:9, 1))
  shared <- share_out_luck(with_garbage(record, c(4, 5), c(8, 10)))
  expect_equal(shared$shared, "collections")
  expect_equal(whole_times(shared), 1 + c(4, 5) / 40)
  # With different kinds of garbage, the cause is not known.
  expect_null(share_out_luck(with_garbage(record, c(4, 5), c(9, 1)))$shared)
})

test_that("a rare full collection is shared out", {
  record <- record_of(
    old = collecting(1:40, 0.1), new = collecting(1:40, c(8, rep(0.1, 39L)))
  )
  times <- whole_times(share_out_luck(record))
  expect_equal(sum(times), sum(whole_times(record)))
  expect_lt(diff(times), 0.1 * diff(whole_times(record)))
})

test_that("collections that one version keeps causing stay with it", {
  record <- record_of(old = collecting(0L, 0), new = collecting(1:20, 2))
  shared <- share_out_luck(with_garbage(record, c(1, 1), c(1, 1)))
  expect_equal(whole_times(shared), c(1, 2))
  expect_equal(by_function(judge_record(shared))[["<GC>"]], "slower")
})
