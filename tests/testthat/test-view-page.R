test_that("the page is whole, and users' text is not in its markup", {
  x <- profile_of("</script><b>marker" = 1)
  x$label <- "</title>marker"
  path <- withr::local_tempfile()
  write_html(x, path)
  page <- readLines(path)
  expect_true(viewer_data(x) %in% page)
  expect_identical(page[c(1L, length(page))], c("<!DOCTYPE html>", "</html>"))
  expect_false(any(grepl("marker|https?:|src=", page)))
})

test_that("the joined modules can sit in a script element", {
  lines <- strsplit(viewer_script(), "\n", fixed = TRUE)[[1L]]
  expect_true(any(startsWith(lines, "function createViewer(")))
  expect_false(any(grepl("^(import|export) |<!--", lines)))
  expect_identical(grep("</script", lines, ignore.case = TRUE), length(lines))
  expect_false(anyNA(iconv(lines, "ASCII", "ASCII")))
})
