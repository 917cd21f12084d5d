# Users keep saved profiles, so a fixture is never remade: a new format version
# adds one.
saved_version_1 <- function() {
  readRDS(test_path("fixtures", "profile-version-1.rds"))
}

test_that("a profile saved in format version 1 opens whole", {
  x <- saved_version_1()
  expect_identical(x$version, 1L)
  expect_equal(prof_info(x)$wall, 0.424544750, tolerance = 1e-6)
  expect_identical(prof_info(x)$runs, 3)
  expect_identical(nrow(prof_samples(x)), 195L)
  expect_equal(measure_of(x, "simulate"), 0.457678672, tolerance = 1e-6)
  first <- prof_filter(x, run = "first")
  expect_equal(prof_info(first)$wall, 0.408896511, tolerance = 1e-6)
  lines <- prof_lines(x)
  expect_identical(unique(lines$source[lines$line == 2L]), "  Sys.sleep(0.01)")
  expect_identical(nrow(prof_workers(x)), 2L)
  expect_true("libc.so.6" %in% prof_functions(x)$library)
  expect_adds_up(x)
})

test_that("it can be printed, drawn, exported and compared", {
  x <- saved_version_1()
  expect_match(format(x), "simulate", all = FALSE)
  withr::local_pdf(NULL)
  expect_true("simulate" %in% plot(x)$name)
  path <- withr::local_tempfile(fileext = ".folded")
  expect_match(readLines(prof_write(x, path)), "simulate", all = FALSE)
  expect_identical(unique(as.data.frame(prof_diff(x, x))$verdict), "same")
})
