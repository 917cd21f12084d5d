# A busy loop of `seconds`, by the wall clock, that makes little garbage.
spin <- compiler::cmpfun(function(seconds) {
  end <- unclass(Sys.time()) + seconds
  while (unclass(Sys.time()) < end) {
    for (i in 1:10000) i
  }
})

# A measure of one function, or 0 if it was never sampled.
measure_of <- function(x, name, measure = "total") {
  functions <- prof_functions(x)
  sum(functions[[measure]][functions$name == name])
}

skip_without_counted_memory <- function() {
  skip_without_own_sampler()
  testthat::skip_if_not(capabilities("profmem"))
}

# A busy machine stretches times but never shortens them.
expect_about <- function(actual, expected, under = 0.25, over = 1) {
  testthat::expect_gte(actual, expected * (1 - under))
  testthat::expect_lte(actual, expected * (1 + over))
}

has_own_sampler <- function() {
  prof_info(prof_tree(NULL, times = 1))$sampler == "proftree"
}

# With many packages loaded, a full collection takes longer than most workloads.
put_off_full_collection <- function() {
  gc()
}

skip_without_own_sampler <- function() {
  put_off_full_collection()
  testthat::skip_if_not(has_own_sampler(), "needs proftree's own sampler")
}

# A test for each of the two samplers, where it can run.
test_samplers <- function(description, code) {
  code <- substitute(code)
  env <- parent.frame()
  for (sampler in c("auto", "timer")) {
    test <- bquote(test_that(.(sprintf("%s (%s)", description, sampler)), {
      withr::local_options(proftree.sampler = .(sampler))
      if (.(sampler) == "auto") {
        skip_without_own_sampler()
      } else {
        put_off_full_collection()
      }
      .(code)
    }))
    eval(test, env)
  }
}

# Runs code in a new R with proftree and spin(). Returns what it printed, with
# its exit status in the attribute `status` unless that was 0.
run_in_new_r <- function(code, quoted = FALSE, timeout = 120) {
  code <- if (quoted) code else substitute(code)
  script <- withr::local_tempfile(fileext = ".R")
  writeLines(c(
    "library(proftree, warn.conflicts = FALSE)",
    sprintf(
      "options(proftree.sampler = '%s')", getOption("proftree.sampler", "auto")
    ),
    "spin <-", deparse(spin),
    unlist(lapply(as.list(code)[-1L], deparse))
  ), script)
  withr::local_envvar(
    R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep), R_TESTS = ""
  )
  suppressWarnings(system2(
    file.path(R.home("bin"), "Rscript"), shQuote(script),
    stdout = TRUE, stderr = TRUE, timeout = timeout
  ))
}

source(system.file("workloads", "build.R", package = "proftree"), local = TRUE)

built_workloads <- new.env()

# Loads a library from inst/workloads, built once, and returns its path.
load_workload <- function(source) {
  testthat::skip_on_os(c("windows", "mac", "solaris"))
  if (!source %in% names(built_workloads)) {
    built_workloads[[source]] <- build_workload(source)
  }
  path <- built_workloads[[source]]
  testthat::skip_if(is.null(path), "needs a compiler")
  dyn.load(path)
  invisible(path)
}
