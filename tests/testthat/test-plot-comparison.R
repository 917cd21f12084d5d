test_that("each version has its own widths, with what vanished or appeared", {
  local_device(12)
  x <- prof_diff(
    profile_of("f > gone" = 500, "f > same" = 300, "f > grows" = 200),
    profile_of("f > born" = 300, "f > same" = 300, "f > grows" = 900)
  )
  boxes <- expect_invisible(plot(x))
  expect_equal(paste(boxes$version, boxes$name)[boxes$depth == 2L] |> sort(), c(
    "new born", "new grows", "new same", "old gone", "old grows", "old same"
  ))
  leaves <- boxes[boxes$depth == 2L, ]
  leaves <- leaves[order(leaves$lane, leaves$xmin), ]
  expect_equal(leaves$xmax - leaves$xmin, c(300, 200, 500, 300, 900, 300))
  expect_equal(leaves$change, c(0, 700, -500, 0, 700, 300))
  expect_equal(
    leaves$verdict, c("same", "slower", "faster", "same", "slower", "slower")
  )
  expect_equal(leaves$label[[5L]], "grows  15 min  (11.7 min slower)")
  expect_equal(plot(x, "flame")$xmax, boxes$xmax)
  expect_error(plot(x, "time"), class = "proftree_error_argument")
})

test_that("workers are compared apart from the main process", {
  local_device()
  x <- profile_in_lanes()
  roots <- subset(plot(prof_diff(x, x)), depth == 0L)
  expect_equal(roots$label, c(
    "old  5 s", "new  5 s", "old: workers  6 s", "new: workers  6 s"
  ))
})

test_that("a comparison is written only as a page", {
  x <- prof_diff(profile_of(f = 1), profile_of(f = 2))
  expect_error(local_export(x, "pprof"), class = "proftree_error_argument")
})
