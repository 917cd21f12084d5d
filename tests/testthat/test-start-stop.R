test_samplers("a stretch of work is profiled without its callers", {
  work <- compiler::cmpfun(function() spin(0.1))
  begin <- function() prof_start()
  begin()
  work()
  x <- prof_stop()
  tree <- as.data.frame(x)
  expect_true("work" %in% tree$name[tree$depth == 1L])
  expect_about(tree$total[[1L]], 0.1, 0, 2)
  expect_identical(prof_last(), x)
  expect_adds_up(x)
})

test_that("starting twice and stopping twice are errors", {
  prof_start()
  expect_error(prof_start(), class = "proftree_error_busy")
  expect_s3_class(prof_stop(), "prof_tree")
  expect_error(prof_stop(), class = "proftree_error_not_started")
  expect_error(prof_tree(prof_stop()), class = "proftree_error_not_started")
})

test_that("time at the prompt is idle, and an error does not stop sampling", {
  skip_without_own_sampler()
  skip_on_cran()
  result <- withr::local_tempfile()
  withr::local_envvar(
    R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep), R_TESTS = ""
  )
  console <- pipe(paste(
    shQuote(file.path(R.home("bin"), "R")),
    "--interactive --vanilla --no-readline > /dev/null 2>&1"
  ), "w")
  type <- function(...) {
    writeLines(sprintf(...), console)
    flush(console)
  }
  type("proftree::prof_start(); file.create('%s')", result)
  for (i in 1:300) if (!file.exists(result)) Sys.sleep(0.1)
  Sys.sleep(0.3)
  type("stop('oops')\nSys.sleep(0.2)")
  type("saveRDS(proftree::prof_stop(), '%s'); quit()", result)
  close(console)
  x <- readRDS(result)
  expect_gt(measure_of(x, "<idle>"), 0.2)
  expect_about(measure_of(x, "Sys.sleep"), 0.2)
})

test_that("one action of a Shiny app can be profiled", {
  skip_if_not_installed("shiny")
  skip_without_own_sampler()
  slow_step <- function() spin(0.1)
  server <- function(input, output, session) {
    shiny::observeEvent(input$start, prof_start())
    shiny::observeEvent(input$work, slow_step())
    shiny::observeEvent(input$stop, prof_stop())
  }
  suppressPackageStartupMessages(shiny::testServer(server, {
    session$setInputs(start = 1)
    session$setInputs(work = 1)
    session$setInputs(stop = 1)
  }))
  expect_about(measure_of(prof_last(), "slow_step"), 0.1)
})
