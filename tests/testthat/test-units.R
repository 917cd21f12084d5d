test_that("a quantity has three digits in the largest unit that leaves 1", {
  expect_identical(
    format_time(c(0, 2.5e-8, 0.0012345, 0.9996, 90, 7200)),
    c("0", "25 ns", "1.23 ms", "1 s", "1.5 min", "2 h")
  )
  expect_identical(
    format_bytes(c(999, 1500, 24e9)), c("999 B", "1.5 kB", "24 GB")
  )
})

test_that("a column has one unit and one precision", {
  expect_identical(
    format_measure(c(1.708, 0.041, 0.0001, 0, NA), "total", 1.708),
    c("1,708 ms", "41 ms", "<1 ms", "", "")
  )
  expect_identical(
    format_measure(c(12.34, 1), "self", 12.34), c("12.3 s", "1.0 s")
  )
  expect_identical(format_measure(0.631, "total", 0.631, "s"), "0.631 s")
  expect_identical(format_measure(90, "total", 90, "min"), "1.50 min")
  expect_identical(format_measure(4e7, "alloc", 2e9, "s"), "40 MB")
  expect_identical(
    format_measure(c(5, 1234567), "samples", 5), c("5", "1,234,567")
  )
})

test_that("a share that is not zero never reads as zero", {
  expect_identical(format_share(c(200, 1, 0), 200), c("100%", "<1%", ""))
  expect_identical(format_share(0, 0), "")
})

test_that("figures ignore the session's decimal mark", {
  withr::local_options(OutDec = ",")
  expect_identical(format_time(1.5), "1.5 s")
  expect_identical(format_measure(1234, "total", 1234), "1,234 s")
})

test_that("display_text() disarms control characters and keeps backslashes", {
  expect_identical(display_text("a\033[2J\r\n"), "a\\033[2J\\r\\n")
  expect_identical(display_text("\\(x) \"\\\\d\""), "\\(x) \"\\\\d\"")
  shown <- utf8ToInt(enc2utf8(display_text("a\u009b\u202eb")))
  expect_false(any(c(0x9b, 0x202e) %in% shown))
})
