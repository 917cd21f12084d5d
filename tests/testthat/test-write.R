formats <- names(format_patterns)

test_that("the format comes from the name where that is clear", {
  expected <- c(
    a.HTML = "html", a.speedscope.json = "speedscope", a.pb.gz = "pprof",
    a.pprof = "pprof", a.folded = "folded", callgrind.out.12 = "callgrind",
    callgrind.out = "callgrind", a.trace.json = "chrome", a.gv = "dot",
    Rprof.out = "rprof", a.Rprof = "rprof"
  )
  expect_equal(vapply(names(expected), format_of_file, ""), expected)
  x <- profile_of(f = 1)
  for (name in c("a.json", "a", "a.txt")) {
    expect_error(
      prof_write(x, file.path(tempdir(), name)), "\"speedscope\", \"pprof\"",
      class = "proftree_error_argument"
    )
  }
})

test_that("bad arguments are refused", {
  x <- profile_of(f = 1)
  path <- withr::local_tempfile()
  expect_error(prof_write(x, path, "svg"), class = "proftree_error_argument")
  expect_error(prof_write(x, NA, "dot"), class = "proftree_error_argument")
  expect_error(prof_write(1, path, "dot"), class = "proftree_error_argument")
  expect_error(
    prof_write(x, tempdir(), "dot"), "not an ordinary file",
    class = "proftree_error_file"
  )
  expect_error(
    prof_write(x, file.path(path, "a.dot")), "folder does not exist",
    class = "proftree_error_file"
  )
  expect_false(file.exists(path))
})

test_that("every format takes every kind of profile, and leaves one file", {
  folder <- withr::local_tempdir()
  path <- file.path(folder, "a [1] *")
  x <- timed_profile(c("f > g", "f > <GC>", "h"), cpu = 0.5, alloc = 8)
  deep <- paste0("f", 1:5000, collapse = " > ")
  profiles <- list(
    empty_profile(), x, prof_invert(x), prof_focus(x, "f"),
    update(x, real.time = FALSE), timed_profile("f", 0, alloc = 8),
    prof_filter(x, keep = "none"), timed_profile(deep),
    prof_focus(profile_in_lanes(), "<workers>")
  )
  for (format in formats) {
    for (x in profiles) {
      expect_identical(expect_invisible(prof_write(x, path, format)), path)
    }
  }
  expect_equal(dir(folder, all.files = TRUE, no.. = TRUE), basename(path))
})

test_that("an edited profile gives an error and the old file stays", {
  path <- withr::local_tempfile(lines = "old")
  x <- profile_of(f = 2)
  x$samples$duration[[1L]] <- Inf
  for (format in setdiff(formats, "html")) {
    expect_error(
      prof_write(x, path, format),
      class = "proftree_error_malformed"
    )
  }
  expect_equal(readLines(path), "old")
})

test_that("a failed or interrupted write leaves things as they were", {
  folder <- withr::local_tempdir()
  path <- file.path(folder, "a")
  writeLines("old", path)
  fail_with <- function(signal) {
    replace_file(path, function(draft) {
      writeLines("half", draft)
      signal("no space")
    })
  }
  expect_error(fail_with(stop), "no space", class = "proftree_error_file")
  expect_error(fail_with(warning), "no space", class = "proftree_error_file")
  withRestarts(fail_with(function(why) invokeRestart("out")), out = list)
  expect_equal(readLines(path), "old")
  expect_equal(dir(folder, all.files = TRUE, no.. = TRUE), "a")
})

test_that("running out of space is an error in every format", {
  skip_on_cran()
  skip_on_os(c("windows", "mac", "solaris"))
  folder <- withr::local_tempdir()
  saved <- withr::local_tempfile()
  withr::local_seed(1L)
  saveRDS(random_timed_profile(400L), saved)
  for (format in formats) {
    writeLines("old", file.path(folder, format))
  }
  script <- withr::local_tempfile(lines = deparse(bquote(
    for (format in .(formats)) {
      path <- file.path(.(folder), format)
      x <- readRDS(.(saved))
      failure <- try(proftree::prof_write(x, path, format), silent = TRUE)
      writeLines(class(attr(failure, "condition"))[[1L]])
    }
  )))
  withr::local_envvar(R_LIBS = paste(.libPaths(), collapse = ":"), R_TESTS = "")
  # Past this limit on a file's size, writes fail as they do on a full disk.
  command <- "trap '' XFSZ; ulimit -f 1; exec \"$0\" \"$1\""
  arguments <- c("-c", command, file.path(R.home("bin"), "Rscript"), script)
  expect_equal(
    system2("sh", shQuote(arguments), stdout = TRUE),
    rep("proftree_error_file", length(formats))
  )
  files <- dir(folder, all.files = TRUE, no.. = TRUE, full.names = TRUE)
  expect_equal(unlist(lapply(files, readLines)), rep("old", length(formats)))
})

test_that("a link and a file's permissions survive, and a pipe is refused", {
  skip_on_os("windows")
  withr::local_dir(withr::local_tempdir())
  x <- profile_of(f = 1)
  writeLines("old", "real")
  Sys.chmod("real", "600")
  file.symlink("real", "link")
  prof_write(x, "link", "folded")
  expect_equal(Sys.readlink("link"), "real")
  expect_equal(readLines("real"), "f 1000000000")
  expect_equal(format(file.mode("real")), "600")
  close(fifo("pipe", "w+"))
  expect_error(prof_write(x, "pipe", "folded"), class = "proftree_error_file")
})
