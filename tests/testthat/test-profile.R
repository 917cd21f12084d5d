test_that("profile() profiles code", {
  n <- 0
  x <- profile(n <- n + 1, target.time = 0.02)
  expect_identical(n, 1)
  expect_identical(prof_last(), x)
  expect_about(prof_info(profile(spin(0.5)))$wall, 0.5, 0)
  skip_on_os("windows")
  expect_lt(as.data.frame(profile(Sys.sleep(0.5), FALSE))$total[[1L]], 0.1)
})

test_that("profile() hands a model to stats, evaluated once", {
  fit <- stats::nls(mpg ~ a + b / wt, mtcars, list(a = 1, b = 10))
  last <- prof_tree(NULL, times = 1)
  fits <- 0
  refit <- function() {
    fits <<- fits + 1
    fit
  }
  expect_equal(profile(refit()), stats::profile(fit))
  expect_equal(profile(refit(), 1), stats::profile(fit, 1))
  expect_equal(profile(refit(), which = 2), stats::profile(fit, which = 2))
  expect_equal(profile(fitted = refit()), stats::profile(fit))
  expect_identical(fits, 4)
  expect_identical(prof_last(), last)
  expect_s3_class(profile(refit(), times = 1), "prof_tree")
})

test_that("profile() names an argument that nothing takes", {
  expect_error(profile(1, tims = 2), "tims", class = "proftree_error_argument")
})
