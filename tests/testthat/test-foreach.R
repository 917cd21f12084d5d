test_that("foreach finds its variables in every repeat", {
  skip_if_not_installed("doParallel")
  cl <- local_cluster()
  doParallel::registerDoParallel(cl)
  withr::defer(foreach::registerDoSEQ())
  env <- list2env(list(`%dopar%` = foreach::`%dopar%`), parent = globalenv())
  evalq(envir = env, {
    factor <- 3
    count <- 0
    scale <- function(i) i * factor
  })
  x <- prof_tree(eval.frame = env, times = 3, {
    count <- count + 1
    stopifnot(count == 1)
    result <- foreach::foreach(i = 1:2) %dopar% scale(i)
  })
  expect_identical(prof_info(x)$runs, 3)
  expect_identical(env$count, 1)
  expect_identical(env$result, list(3, 6))

  parallel::clusterEvalQ(cl, factor <- 5)
  x <- prof_tree(eval.frame = env, times = 3, {
    foreach::foreach(i = 1:2) %dopar% stopifnot(factor == 3)
    local(foreach::foreach(i = 1:2) %dopar% stopifnot(factor == 5))
  })
  expect_identical(prof_info(x)$runs, 3)
})

test_that("repeats of a foreach loop force no argument", {
  skip_if_not_installed("foreach")
  foreach::registerDoSEQ()
  `%dopar%` <- foreach::`%dopar%`
  forced <- FALSE
  f <- function(unused) {
    prof_tree(foreach::foreach(i = 1:2) %dopar% if (i > 2) unused, times = 3)
  }
  expect_identical(prof_info(f(forced <- TRUE))$runs, 3)
  expect_false(forced)
})
