test_that("connections are read from where they are", {
  path <- local_log(varied_log)
  expected <- content(read_raw(path))
  before <- nrow(showConnections(all = TRUE))
  expect_identical(content(read_raw(file(path))), expected)
  expect_identical(nrow(showConnections(all = TRUE)), before)
  titled <- local_log(c("title", varied_log))
  for (connection in list(
    file(titled, "rb"), file(titled, "r"), gzfile(titled, "rt"),
    textConnection(readLines(titled)),
    rawConnection(readBin(titled, raw(), 1e4))
  )) {
    readLines(connection, 1L)
    expect_identical(content(read_raw(connection)), expected)
    expect_true(isOpen(connection))
    close(connection)
  }
})

test_that("a pipe is read by its path", {
  skip_on_cran()
  skip_on_os("windows")
  log <- local_log(varied_log)
  path <- withr::local_tempfile()
  close(fifo(path, "w+"))
  system(paste("cat", shQuote(log), ">", shQuote(path)), wait = FALSE)
  expect_identical(content(read_raw(path)), content(read_raw(log)))
})

write_compressed <- function(lines, compressor, env = parent.frame()) {
  path <- withr::local_tempfile(.local_envir = env)
  connection <- compressor(path, "wb")
  writeLines(lines, connection)
  close(connection)
  path
}

test_that("compressed logs are read, whatever their names", {
  expected <- content(read_raw(local_log(varied_log)))
  for (compressor in list(gzfile, bzfile, xzfile)) {
    path <- write_compressed(varied_log, compressor)
    expect_identical(content(read_raw(path)), expected)
    expect_identical(content(read_raw(file(path))), expected)
  }
})

test_that("a compressed log that was cut off never passes for whole", {
  withr::local_seed(2L)
  lines <- c(plain, stack_lines(sample(letters, 300L, TRUE)))
  for (compressor in list(gzfile, bzfile, xzfile)) {
    whole <- write_compressed(lines, compressor)
    for (size in seq(20L, file.size(whole) - 1L, 3L)) {
      cut <- local_bytes(readBin(whole, raw(), size))
      expect_error(prof_read(cut), "cut off", class = "proftree_error_file")
    }
    expect_error(prof_read(file(cut)), class = "proftree_error_file")
  }
})

test_that("a compressed log that is damaged within is refused", {
  withr::local_seed(3L)
  lines <- c(plain, stack_lines(random_paths(3000L, letters, 30L)))
  for (compressor in list(gzfile, bzfile, xzfile)) {
    whole <- write_compressed(lines, \(...) compressor(..., compression = 1L))
    bytes <- readBin(whole, raw(), file.size(whole))
    for (at in round(length(bytes) * c(0.2, 0.5, 0.9))) {
      damaged <- local_bytes(replace(bytes, at, !bytes[[at]]))
      expect_error(prof_read(damaged), class = "proftree_error")
    }
  }
})

test_that("compressed logs that were joined or never compressed are whole", {
  for (compressor in list(gzfile, bzfile, xzfile)) {
    for (count in 1:16) {
      part <- write_compressed(c(plain, rep("\"f\" ", count)), compressor)
      bytes <- readBin(part, raw(), file.size(part))
      x <- read_raw(local_bytes(bytes, bytes))
      expect_length(x$samples$stack, 2 * count)
    }
  }
  expect_length(read_raw(gzfile(local_log(varied_log)))$samples$stack, 5L)
})

test_that("a read shows progress, and can be stopped between pieces", {
  path <- write_compressed(c(plain, rep("\"f\" ", 2e5)), gzfile)
  withr::local_options(
    cli.progress_show_after = 0, cli.progress_handlers_only = "cli"
  )
  expect_silent(prof_read(path, verbose = FALSE))
  expect_match(
    capture_messages(prof_read(path, verbose = TRUE)), "Reading", all = FALSE
  )
  before <- nrow(showConnections(all = TRUE))
  stopped <- tryCatch(prof_read(path, verbose = TRUE), message = function(m) 1)
  expect_identical(stopped, 1)
  expect_identical(nrow(showConnections(all = TRUE)), before)
})
