test_that("every repeat sees the inputs from before the real runs", {
  seen <- list2env(list(lengths = NULL))
  shorten <- function(x) {
    seen$lengths <- c(seen$lengths, length(x))
    x[-1L]
  }
  x <- 1:10
  prof_compare(a = x <- shorten(x), b = shorten(x), times = 6)
  expect_equal(x, 2:10)
  expect_equal(seen$lengths, c(10L, 9L, rep(10L, 10L)))
})

test_that("an input is a variable that is read before it is assigned", {
  inputs <- function(...) overwritten_inputs(eval(substitute(alist(...))))
  expect_equal(inputs(x <- sort(x), y[, 1] <- 0), c("x", "y"))
  expect_equal(inputs(names(x)[i] <- "a", f(i)), "x")
  expect_equal(inputs(for (i in v) s <- s + i), "s")
  expect_equal(inputs(x <- 1, f(x)), "x")
  expect_length(inputs(c(x <- 1, x), function(y) y <- y, z <- d$z), 0L)
})

test_that("a lazy argument that is only overwritten is never forced", {
  forced <- FALSE
  f <- function(x) prof_compare(c(x <- 1, x), x <- 2, times = 2)
  f(forced <- TRUE)
  expect_false(forced)
})

test_that("a missing input is the code's own error", {
  expect_error(prof_compare(no_such <- no_such, sqrt(1)), "no_such")
})
