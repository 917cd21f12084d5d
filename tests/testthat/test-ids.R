test_that("rows are numbered as they appear, whatever the range of ids", {
  withr::local_seed(1L)
  for (values in list(c(NA, 0:3), c(NA, 1L, 1e9L), -2:2)) {
    for (count in c(0L, 1L, 200L)) {
      a <- sample(values, count, TRUE)
      b <- sample(c(NA, TRUE, FALSE), count, TRUE)
      c <- sample(values, count, TRUE)
      text <- paste(a, b, c)
      ids <- row_ids(a, b, c)
      expect_identical(ids, match(text, unique(text)))
      expect_identical(row_ids(a), match(a, unique(a)))
      expect_identical(first_appearances(ids), which(!duplicated(text)))
    }
  }
})
