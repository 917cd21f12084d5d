test_that("a call site links to its file, with nothing raw in the target", {
  skip_on_os("windows")
  local_console(links = TRUE)
  x <- slow_loop_profile()
  x$files$path <- file.path(withr::local_tempdir(), "a b\033\a;%41.R")
  expect_false(any(grepl("\033", format(x), fixed = TRUE)))
  file.create(x$files$path)
  link <- "\033]8;line ?= ?6:[^;]*;file:///[^;]*/a%20b%1B%07%3B%2541.R\a"
  expect_match(format(x), link, all = FALSE)
  expect_match(format(summary(x)), link, all = FALSE)
  expect_match(listing_of(x), link, all = FALSE)
  linked <- format(x)
  local_console()
  expect_identical(cli::ansi_strip(linked), format(x))
})

test_that("files of one name are told apart by their folders", {
  x <- list(files = list(
    path = c("/p/one/R/utils.R", "C:\\p\\two\\utils.R", "/p/a.R", "")
  ))
  expect_identical(
    brief_paths(x, 1:4), c("one/R/utils.R", "two/utils.R", "a.R", "<console>")
  )
})
