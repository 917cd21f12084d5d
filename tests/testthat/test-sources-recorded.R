# The same few functions, loaded in each way that keeps source.
slow_code <- c(
  "a <- function(i) {", "  spin(0.1) # in a", "}",
  "b <- function(i) {", "  tryCatch({", "    spin(0.2) # in b", "  })", "}"
)
slow_call <- "{\n  lapply(1, a)\n  lapply(1, b)\n}"

expect_slow_lines <- function(x) {
  lines <- prof_lines(x)
  rows <- match(slow_code[c(2L, 6L)], lines$source)
  testthat::expect_equal(lines$fun[rows], c("a", "b"))
  testthat::expect_equal(lines$line[rows[[1L]]], 2L)
  functions <- prof_functions(x)
  totals <- functions$total[match(c("a", "b"), functions$name)]
  testthat::expect_true(all(lines$total[rows] > totals / 2))
}

# Feeds lines to a new R, and returns the `p` that they made.
profile_in_new_r <- function(lines, interactive = FALSE) {
  result <- withr::local_tempfile()
  input <- local_source(c(
    "spin <- eval(str2lang(", deparse(paste(deparse(spin), collapse = "\n")),
    "))", lines, sprintf("saveRDS(p, %s)", deparse(result)), "quit('no')"
  ))
  withr::local_envvar(
    R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep), R_TESTS = ""
  )
  output <- system2(
    file.path(R.home("bin"), "R"),
    c("--vanilla", if (interactive) c("--interactive", "--no-readline")),
    stdin = input, stdout = TRUE, stderr = TRUE, timeout = 120
  )
  if (!file.exists(result)) {
    stop(paste(output, collapse = "\n"))
  }
  readRDS(result)
}

profile_slow_call <- sprintf(
  "p <- proftree::prof_tree(times = 1, verbose = FALSE, %s)", slow_call
)

local_slow_package <- function(env = parent.frame()) {
  path <- file.path(withr::local_tempdir(.local_envir = env), "slowpkg")
  dir.create(file.path(path, "R"), recursive = TRUE)
  writeLines(
    c("Package: slowpkg", "Version: 1.0", "Title: Slow", "License: MIT"),
    file.path(path, "DESCRIPTION")
  )
  writeLines("export(a, b)", file.path(path, "NAMESPACE"))
  writeLines(slow_code[1:3], file.path(path, "R", "a.R"))
  writeLines(slow_code[-(1:3)], file.path(path, "R", "b.R"))
  path
}

test_samplers("sourced functions have their text and names", {
  env <- new.env(parent = environment(spin))
  source(local_source(slow_code), env, keep.source = TRUE)
  expect_slow_lines(
    prof_tree(str2lang(slow_call), quoted = TRUE, times = 1, eval.frame = env)
  )
})

test_that("methods of objects and do.call() get their own names", {
  env <- new.env(parent = environment(spin))
  source(keep.source = TRUE, local = env, local_source(c(
    slow_code, "x <- list(y = list(", "  m = function() spin(0.1)", "))",
    "main <- function() {", "  do.call(a, list())", "  x$y$m()", "}"
  )))
  paths <- by_path(prof_tree(main(), times = 1, eval.frame = env))
  expect_true(all(paths[c("main > do.call > a", "main > m")] > 0.05))
})

test_that("the console's functions and braces have lines", {
  skip_on_cran()
  skip_on_os("windows")
  x <- profile_in_new_r(c(slow_code, profile_slow_call), interactive = TRUE)
  expect_slow_lines(x)
  lines <- prof_lines(x)
  expect_equal(lines$fun[lines$source %in% "  lapply(1, b)"], "<top level>")
})

test_that("functions typed after prof_start() have lines", {
  skip_on_cran()
  skip_on_os("windows")
  x <- profile_in_new_r(interactive = TRUE, c(
    slow_code[1:3], "proftree::prof_start()", slow_code[-(1:3)], "a()", "b()",
    "p <- proftree::prof_stop()"
  ))
  expect_slow_lines(x)
})

test_that("a script has lines in a session that keeps no source", {
  skip_on_cran()
  script <- local_source(c(slow_code, slow_call))
  expect_slow_lines(
    profile_in_new_r(sprintf("p <- proftree::prof_script(%s)", deparse(script)))
  )
})

test_that("knitr chunks have lines", {
  skip_on_cran()
  skip_if_not_installed("knitr")
  chunks <- list(slow_code[1:3], slow_code[-(1:3)], profile_slow_call)
  text <- unlist(lapply(chunks, function(code) c("```{r}", code, "```")))
  expect_slow_lines(profile_in_new_r(c(
    "text <-", deparse(text), "report <- knitr::knit(text = text, quiet = TRUE)"
  )))
})

test_that("a package under development has lines", {
  skip_on_cran()
  skip_if_not_installed("pkgload")
  expect_slow_lines(profile_in_new_r(c(
    sprintf("pkgload::load_all(%s)", deparse(local_slow_package())),
    profile_slow_call
  )))
})

test_that("a package installed with sources has lines once they are gone", {
  skip_on_cran()
  package <- local_slow_package()
  library <- withr::local_tempdir()
  withr::local_envvar(R_TESTS = "")
  utils::install.packages(
    package, library,
    repos = NULL, type = "source", quiet = TRUE,
    INSTALL_opts = "--with-keep.source"
  )
  unlink(package, recursive = TRUE)
  x <- profile_in_new_r(c(
    sprintf("library(slowpkg, lib.loc = %s)", deparse(library)),
    profile_slow_call
  ))
  expect_slow_lines(x)
  expect_setequal(basename(x$files$path), c("a.R", "b.R"))
})
