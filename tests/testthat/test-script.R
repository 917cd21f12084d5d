# Profiles a script in a fresh environment that has spin().
run_script <- function(lines, ..., env = new.env(parent = environment(spin))) {
  prof_script(local_source(lines), ..., eval.frame = env)
}

hottest_line <- function(x) {
  lines <- prof_lines(x)
  lines[which.max(lines$total), ]
}

test_that("a script runs once, with lines and none of our frames", {
  env <- new.env(parent = environment(spin))
  env$count <- 0
  x <- run_script(env = env, c(
    "count <- count + 1", "", "if (TRUE) {", "  invisible(spin(0.2))", "}"
  ))
  expect_equal(env$count, 1)
  expect_equal(x$label, "a.R")
  expect_identical(prof_last(), x)
  expect_gt(by_path(x)[["spin"]], 0.1)
  expect_false(any(grepl("withVisible|prof_", x$functions$name)))
  expect_equal(hottest_line(x)$fun, "<top level>")
  expect_equal(hottest_line(x)$source, "  invisible(spin(0.2))")
})

test_that("visible values are printed, as by Rscript", {
  script <- c("x <- 1", "x", "invisible(2)", "(y <- 3)", "NULL", "factor('a')")
  expect_equal(
    capture.output(x <- run_script(script)),
    c("[1] 1", "[1] 3", "NULL", "[1] a", "Levels: a")
  )
  expect_silent(run_script(script, print.eval = FALSE))
})

test_that("files that a script loads have lines, wherever they are", {
  withr::local_options(keep.source = FALSE)
  inner <- local_source(c("for (i in 1) {", "  spin(0.2)", "}"), name = "in.R")
  outer <- file.path(dirname(inner), "out.R")
  writeLines(c("f <- function() 1", "source('in.R', local = TRUE)"), outer)
  x <- run_script(
    sprintf("source(%s, local = TRUE, chdir = TRUE)", deparse(outer))
  )
  expect_true("  spin(0.2)" %in% prof_lines(x)$source)
  expect_false(getOption("keep.source"))
})

test_that("an error in a script leaves its profile so far", {
  expect_error(run_script(c("spin(0.1)", "stop('mine')"), print.eval = FALSE))
  expect_equal(prof_last()$label, "a.R")
  expect_equal(prof_info(prof_last())$status, "error")
})

test_that("a syntax error is reported before anything runs", {
  env <- new.env()
  expect_error(
    run_script(c("ran <- TRUE", "f(1,", "}"), env = env), "a.R:3:1",
    class = "proftree_error_syntax"
  )
  expect_null(env$ran)
})

test_that("an empty script is a valid profile", {
  expect_equal(prof_info(run_script(character()))$status, "complete")
  expect_equal(prof_info(run_script("# A comment"))$status, "complete")
})

test_that("scripts run as people and Windows save them", {
  skip_if_not(l10n_info()[["UTF-8"]])
  folder <- file.path(withr::local_tempdir(), "caf\u00e9 (1) #2 100%")
  dir.create(folder)
  path <- file.path(folder, "my script.R")
  text <- "word <- '\u00e9'\r\n\r\nwaited <- spin(0.05)"
  for (encoding in c("UTF-8", "latin1", "UTF-16")) {
    saved <- paste0(if (encoding == "UTF-8") "\ufeff", text)
    writeBin(iconv(saved, "UTF-8", encoding, toRaw = TRUE)[[1L]], path)
    env <- new.env(parent = environment(spin))
    if (encoding == "UTF-8") {
      x <- prof_script(path, eval.frame = env)
    } else {
      expect_error(prof_script(path), class = "proftree_error_encoding")
      x <- prof_script(path, eval.frame = env, encoding = encoding)
    }
    expect_equal(env$word, "\u00e9")
    expect_equal(
      x$files$text[[match(path, x$files$path)]],
      c("word <- '\u00e9'", "", "waited <- spin(0.05)")
    )
  }
})

test_that("bad arguments are refused before the script runs", {
  script <- "stop('ran')"
  for (path in c(tempfile(), tempdir())) {
    expect_error(prof_script(path), class = "proftree_error_file")
  }
  expect_error(prof_script(1), class = "proftree_error_argument")
  expect_error(run_script(script, times = 2), class = "proftree_error_argument")
  expect_error(run_script(script, 2), class = "proftree_error_argument")
  expect_error(run_script(script, gc = 2), class = "proftree_error_argument")
  expect_error(
    run_script(script, encoding = "no-such"),
    class = "proftree_error_file"
  )
})

test_that("`file` gets the script's log", {
  log <- withr::local_tempfile()
  run_script("invisible(spin(0.05))", file = log)
  expect_match(readLines(log), "\"spin\"", all = FALSE)
  expect_false(any(grepl("withVisible", readLines(log))))
})

test_that("a statement's value is not left shared", {
  env <- new.env()
  capture.output(run_script(env = env, c(
    "if (TRUE) a <- c(1, 2)", "b <- c(1, 2)", "invisible(b)"
  )))
  expect_identical(variable_bytes(c("a", "b"), env, TRUE), c(a = 16, b = 16))
})

test_that("a print method is called as at top level, under no frame of ours", {
  output <- capture.output(x <- run_script(c(
    "print.slow <- function(x) {", "  spin(0.1)",
    "  writeLines(deparse(substitute(x)))", "}", "structure(1, class = 'slow')"
  )))
  expect_identical(output, "x")
  expect_gt(by_path(x)[["base::print > print.slow > spin"]], 0.03)
  expect_true(5L %in% prof_lines(x)$line)
})

test_that("a script can set global handlers", {
  output <- run_in_new_r({
    script <- tempfile(fileext = ".R")
    writeLines(con = script, c(
      "globalCallingHandlers(message = function(m) cat('handled\\n'))",
      "message('')"
    ))
    cat(prof_info(prof_script(script))$status, "\n", sep = "")
  })
  expect_true(all(c("handled", "complete") %in% output))
})
