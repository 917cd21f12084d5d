# Evaluates `lines` in `env` as R does for a file of this name.
define <- function(lines, name, env) {
  text <- paste0(lines, "\n", collapse = "")
  eval(parse(text = text, srcfile = srcfilecopy(name, text)), env)
}

filename_of <- function(fun) {
  if (is.function(fun)) attr(attr(fun, "srcref"), "srcfile")$filename else fun
}

# Stands in for the recorder. `during()` returns the functions to log, by label,
# and each gets one sample at its `line`.
record_lines <- function(env, during, line = 2L, code = list(quote(x))) {
  sources <- hold_sources(code, env)
  funs <- during()
  paths <- vapply(funs, filename_of, "")
  release_sources(sources)
  log <- local_log(c(
    "line profiling: sample.interval=1000000",
    sprintf("#File %d: %s", seq_along(unique(paths)), unique(paths)),
    sprintf("%d#%d \"%s\" ", match(paths, unique(paths)), line, names(funs))
  ))
  attach_sources(read_logs(log)$profile, sources)
}

body_lines <- function(name, statement) {
  c(paste(name, "<- function() {"), statement, "}")
}

test_that("console functions each get their own text, and their name back", {
  env <- new.env(parent = baseenv())
  define(body_lines("f", "slow(1)"), "", env)
  define(body_lines("g", "slow(2)"), "", env)
  x <- record_lines(env, function() list(FUN = env$f, g = env$g))
  lines <- prof_lines(x)
  expect_setequal(paste(lines$fun, lines$source), c("f slow(1)", "g slow(2)"))
  expect_setequal(lines$file, c("<console: f>", "<console: g>"))
  expect_equal(c(filename_of(env$f), filename_of(env$g)), c("", ""))
})

test_that("console code that has no one name is numbered", {
  env <- new.env(parent = baseenv())
  define(c("fs <- list(function() {", "one()", "})"), "", env)
  define(c("gs <- list(function() {", "two()", "})"), "", env)
  x <- record_lines(env, function() list(FUN = env$fs[[1]], FUN = env$gs[[1]]))
  expect_setequal(x$functions$name, sprintf("function (<console %d>:1)", 1:2))
})

test_that("console functions defined while recording are told apart by name", {
  env <- new.env(parent = baseenv())
  lines <- prof_lines(record_lines(env, function() {
    define(body_lines("f", "slow(1)"), "", env)
    define(body_lines("g", "slow(2)"), "", env)
    list(f = env$f, g = env$g, gone = "")
  }))
  expect_setequal(
    paste(lines$fun, lines$source), c("f slow(1)", "g slow(2)", "gone NA")
  )
})

test_that("code parsed while recording does not get a chunk's text", {
  withr::local_options(keep.source = TRUE)
  env <- new.env(parent = baseenv())
  define(body_lines("f", "slow(1)"), "<text>", env)
  lines <- prof_lines(record_lines(env, function() list(eval = "<text>")))
  expect_equal(lines$source, NA_character_)
})

test_that("the text is what R ran, whatever became of the file", {
  env <- new.env(parent = baseenv())
  path <- local_source(body_lines("f", "slow(1)"))
  source(path, env, keep.source = TRUE)
  writeLines(body_lines("f", "edited()"), path)
  x <- record_lines(env, function() {
    expect_equal(filename_of(env$f), path)
    list(f = env$f)
  })
  unlink(path)
  expect_equal(prof_lines(x)$source, "slow(1)")
  expect_equal(prof_lines(x)$file, path)
})

test_that("two versions of a file stay apart, under paths that still work", {
  env <- new.env(parent = baseenv())
  path <- local_source(body_lines("f", "old()"))
  Sys.setFileTime(path, Sys.time() - 60)
  source(path, env, keep.source = TRUE)
  env$before <- env$f
  writeLines(body_lines("f", "new()"), path)
  source(path, env, keep.source = TRUE)
  lines <- prof_lines(record_lines(env, function() {
    expect_true(file.exists(filename_of(env$before)))
    list(before = env$before, f = env$f)
  }))
  expect_equal(
    lines$file[match(c("old()", "new()"), lines$source)],
    paste0(path, c(" (version 1)", ""))
  )
  expect_equal(anyDuplicated(lines$fun), 0L)
  expect_equal(filename_of(env$before), path)
})

test_that("a file sourced again while recording has its new text", {
  env <- new.env(parent = baseenv())
  path <- local_source(body_lines("f", "old()"))
  Sys.setFileTime(path, Sys.time() - 60)
  source(path, env, keep.source = TRUE)
  x <- record_lines(env, function() {
    writeLines(body_lines("f", "new()"), path)
    source(path, env, keep.source = TRUE)
    list(f = env$f)
  })
  expect_equal(prof_lines(x)$source, "new()")
})

test_that("relative paths from other folders are completed", {
  env <- new.env(parent = baseenv())
  paths <- c(
    local_source(body_lines("f", "one()")),
    local_source(body_lines("g", "two()"))
  )
  x <- record_lines(env, function() {
    for (folder in dirname(paths)) {
      withr::with_dir(folder, source("a.R", env, keep.source = TRUE))
    }
    list(f = env$f, g = env$g)
  })
  lines <- prof_lines(x)[order(prof_lines(x)$fun), ]
  expect_equal(lines$source, c("one()", "two()"))
  expect_equal(normalizePath(lines$file), normalizePath(paths))
})

test_that("a file that left no function behind is read from the disk", {
  path <- local_source(c("for (i in 1:2) {", "  slow()", "}"))
  x <- record_lines(emptyenv(), function() list(eval = path))
  expect_equal(prof_lines(x)$source, "  slow()")
  expect_equal(prof_lines(x)$fun, "<top level>")
})

test_that("a package's files are cut out of the one that R installs", {
  lines <- c(
    ".packageName <- 'p'", "#line 1 \"/p/R/a.R\"", body_lines("f", "one()"),
    "#line 1 \"/p/R/b.R\"", "", body_lines("g", "two()")
  )
  env <- new.env(parent = baseenv())
  define(lines, "/lib/p/R/p", env)
  x <- record_lines(env, function() list(FUN = env$f, FUN = env$g), line = 2:3)
  lines <- prof_lines(x)
  expect_setequal(
    paste(lines$file, lines$fun, lines$source),
    c("/p/R/a.R f one()", "/p/R/b.R g two()")
  )
})

test_that("a log's source is read, as people and Windows save it", {
  source <- c("f <- function() {", "  slow('caf\u00e9')", "}")
  for (saved in list(
    source, paste0(c("\ufeff", "", ""), source, "\r"),
    paste(source, collapse = "\r")
  )) {
    x <- profile_at("FUN:2", local_source(saved))
    expect_equal(x$files$text, list(source))
    expect_equal(prof_lines(x)$fun, "f")
  }
})

test_that("a log's source is found under an accented name in any locale", {
  skip_on_os("windows")
  skip_if_not(l10n_info()[["UTF-8"]])
  path <- local_source(body_lines("f", "slow()"), name = "caf\u00e9.R")
  log <- local_log(c(
    "line profiling: sample.interval=1000", paste("#File 1:", path),
    "1#2 \"f\" "
  ))
  x <- withr::with_locale(c(LC_CTYPE = "C"), prof_read(log))
  expect_identical(prof_lines(x)$source, "slow()")
})

test_that("a log's source is left out when it cannot be trusted", {
  source <- body_lines("f", "slow()")
  text_of <- function(path) prof_lines(profile_at("f:2", path))$source
  expect_equal(text_of(local_source(source)), "slow()")
  folder <- file.path(withr::local_tempdir(), "a.R")
  dir.create(folder)
  for (path in c(
    local_source(c("", "", source)), local_source(source, name = "notes.txt"),
    local_source(c("not R code {", source[-1L])), folder,
    local_source(c(source, strrep("#", 5 * 2^20)))
  )) {
    expect_equal(text_of(path), NA_character_)
  }
  raw <- profile_at("f:2", local_source(source))
  expect_null(attach_sources(raw, NULL, Sys.time() - 60)$files$text[[1L]])
})

test_that("a log cannot have any amount of source read", {
  skip_on_cran()
  path <- local_source(c(body_lines("f", "slow()"), strrep("#", 3.5 * 2^20)))
  spellings <- file.path(dirname(path), strrep("./", 1:6), "a.R")
  x <- prof_read(local_log(c(
    "line profiling: sample.interval=1000",
    sprintf("#File %d: %s\n%d#2 \"f\" ", 1:6, spellings, 1:6)
  )))
  expect_identical(lengths(x$files$text), rep(c(4L, 0L), c(4L, 2L)))
})

test_that("a log that names a pipe does not wait for it", {
  skip_on_os("windows")
  path <- file.path(withr::local_tempdir(), "a.R")
  close(fifo(path, "w+"))
  expect_equal(prof_lines(profile_at("f:2", path))$source, NA_character_)
})

test_that("a connection's log does not use a newer file either", {
  path <- local_source(c("other <- function() {", "  innocent()", "}"))
  log <- local_log(c(with_lines, paste("#File 1:", path), "1#2 \"FUN\" "))
  expect_identical(prof_lines(prof_read(file(log)))$fun, "other")
  Sys.setFileTime(log, Sys.time() - 3600)
  expect_identical(prof_lines(prof_read(file(log)))$source, NA_character_)
})
