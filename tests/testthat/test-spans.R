spans_of <- function(x, bin = 0) {
  tree <- call_tree(x, stacks = TRUE)
  spans <- merge_samples(timeline(x, tree), tree, bin)
  spans$name <- tree_names(tree, spans$row)
  new_table(take_rows(spans, order(spans$lane, spans$start, spans$depth)))
}

test_that("a span ends at another call or a gap, but not at an allocation", {
  x <- timed_profile(c("f > g", "h", "f > g", "f", "f"), c(1, 0, 1, 1, 1))
  x$samples$time[[5L]] <- 9
  spans <- spans_of(x)
  expect_equal(spans$name, c("job", "f", "g", "job", "f"))
  expect_equal(spans$start, c(0, 0, 0, 8, 8))
  expect_equal(spans$length, c(3, 3, 2, 1, 1))
})

test_that("CPU time is laid end to end in each lane", {
  x <- timed_profile(
    c("f", "<workers> > w", "sleep", "g"), 2,
    cpu = c(1, 2, 0, 1), process = c(1L, 2L, 1L, 1L)
  )
  spans <- spans_of(update(x, real.time = FALSE))
  expect_equal(spans$name, c("job", "f", "g", "<workers>", "w"))
  expect_equal(spans$start, c(0, 0, 1, 0, 0))
})

test_that("spans add up to the tree, with or without bins", {
  withr::local_seed(1L)
  x <- random_timed_profile()
  tree <- as.data.frame(x)
  spans <- spans_of(x)
  expect_equal(as.vector(rowsum(spans$length, spans$row)), tree$total)
  binned <- spans_of(x, bin = 0.005)
  expect_lt(nrow(binned), nrow(spans))
  expect_gte(min(binned$length[!is.na(binned$row)]), 0.005)
  expect_equal(
    rowsum(binned$length, binned$depth), rowsum(tree$total, tree$depth)
  )
})

test_that("a process that does not exist is an error", {
  x <- profile_of(f = 1)
  x$samples$process <- 5L
  expect_error(check_profile(x), class = "proftree_error_malformed")
})
