test_that("every change of view can be undone", {
  x <- profile_of("f > f > eval > eval" = 1)
  raw <- update(x, simplify = FALSE, collapse.recursion = FALSE)
  expect_identical(prof_samples(x)$stack, "f > eval")
  expect_identical(prof_samples(raw)$stack, "f > f > eval > eval")
  expect_identical(update(raw, simplify = TRUE, collapse.recursion = TRUE), x)
  expect_identical(update(x), x)
  expect_identical(prof_invert(prof_invert(x)), x)
})

test_that("an inverted tree starts from where the time was spent", {
  x <- profile_of("f > h" = 2, "g > h" = 1, f = 1)
  expect_identical(
    by_path(prof_invert(x)), c(h = 3, "h > f" = 2, "h > g" = 1, f = 1)
  )
  expect_identical(prof_functions(prof_invert(x)), prof_functions(x))
})

test_that("bad settings are refused", {
  x <- profile_of(f = 1)
  expect_error(update(x, simplify = NA), "`simplify`")
  expect_error(update(x, simplfy = TRUE), class = "proftree_error_argument")
  expect_error(
    update(x, real.time = FALSE), class = "proftree_error_not_recorded"
  )
})
