test_that("a comparison is sent with both versions' paths and functions", {
  x <- prof_diff(
    profile_of("main > fit" = 600, "main > copy" = 300),
    profile_of("main > fit" = 600, "main > wait" = 900)
  )
  columns <- sent_columns(x)
  numbers <- function(name) unpack_numbers(columns[[name]])
  names <- unpack_text(columns$name)
  wanted <- c("<whole>", "fit", "copy", "wait")
  paths <- match(wanted, names[numbers("path.id.1")])
  expect_equal(numbers("path.old.total.1")[paths], c(900, 600, 300, 0) * 1e12)
  expect_equal(numbers("path.new.total.1")[paths], c(1500, 600, 0, 900) * 1e12)
  expect_equal(numbers("path.verdict.1")[paths], c(2, 0, 1, 2))
  expect_identical(names[numbers("fun.id.1")], as.data.frame(x)$name)
  expect_match(unpack_text(columns$summary), "times slower")
})

test_that("an edited comparison is an error", {
  x <- prof_diff(profile_of(f = 2), profile_of(f = 3))
  x$changes[[1L]]$paths <- NULL
  expect_error(viewer_data(x), class = "proftree_error_malformed")
})
