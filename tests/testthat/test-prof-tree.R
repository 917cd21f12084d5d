test_samplers("self time is not spread over callees", {
  own <- function() {
    end <- .Call(C_wall_clock) + 0.25
    while (.Call(C_wall_clock) < end) for (i in 1:5000) i
    spin(0.05)
  }
  own <- compiler::cmpfun(own)
  x <- prof_tree(own(), times = 3)
  expect_about(
    measure_of(x, "own", "self") / measure_of(x, "own"), 0.83, 0.2, 0.15
  )
})

test_that("functions that alternate get their shares", {
  skip_without_own_sampler()
  g <- compiler::cmpfun(function() for (i in 1:3000) i)
  h <- compiler::cmpfun(function() for (i in 1:9000) i)
  x <- prof_tree(interval = 2e-4, target.time = 0.6, {
    g()
    h()
  })
  expect_about(measure_of(x, "g", "cpu") / prof_info(x)$cpu, 0.25, 0.3, 0.3)
  expect_about(measure_of(x, "h", "cpu") / prof_info(x)$cpu, 0.75, 0.15, 0.15)
})

test_samplers("the tree is the same however prof_tree() is reached", {
  work <- compiler::cmpfun(function() spin(0.1))
  alias <- prof_tree
  through_dots <- function(...) {
    work <- function() stop("the wrapper's own")
    prof_tree(..., times = 1)
  }
  profiles <- list(
    proftree::prof_tree(work(), times = 1),
    alias(work(), times = 1),
    do.call(prof_tree, list(quote(work()), times = 1)),
    invisible(identity(prof_tree(work(), times = 1))),
    prof_tree(quote(work()), quoted = TRUE, times = 1),
    profile(work(), times = 1),
    through_dots(work())
  )
  for (x in profiles) {
    tree <- as.data.frame(x)
    expect_identical(tree$name[[1L]], "work()")
    expect_identical(setdiff(tree$name[tree$depth == 1L], "<waiting>"), "work")
  }
})

test_samplers("trivial code gives a valid profile with a time per run", {
  m <- diag(3)
  sum <- prof_tree(1 + 1, target.time = 0.1)
  for (x in list(sum, prof_tree(m %*% m, times = 1))) {
    expect_gt(as.data.frame(x)$total[[1L]], 0)
    expect_lt(as.data.frame(x)$total[[1L]], 0.01)
    expect_adds_up(x)
  }
})

test_that("S4 dispatch and recursion are folded in a real run", {
  skip_without_own_sampler()
  is_even <- function(n) if (n == 0) spin(0.05) else is_odd(n - 1)
  is_odd <- function(n) is_even(n - 1)
  tree <- as.data.frame(prof_tree(is_even(100), times = 1))
  expect_identical(tree$depth[tree$name == "spin"][[1L]], 4L)
  expect_identical(tree$recursion[[2L]], 50L)

  output <- run_in_new_r({
    setClass("Square", representation(side = "numeric"))
    setGeneric("area", function(shape, ...) standardGeneric("area"))
    setMethod("area", "Square", function(shape, extra, ...) spin(0.05))
    square <- new("Square")
    x <- prof_tree(area(square), target.time = 0.2)
    cat("", as.data.frame(x)$name[2:3], sep = "\n")
  })
  expect_identical(utils::tail(output, 2L), c("area", "spin"))
})

test_that("only the first run changes variables, prints or draws numbers", {
  n <- 0
  x <- prof_tree(n <- n + 1, target.time = 0.05)
  expect_identical(n, 1)
  expect_gt(prof_info(x)$runs, 10)

  noisy <- function() {
    print("x")
    message("m")
    warning("w")
  }
  result <- evaluate_promise(prof_tree(noisy(), target.time = 0.5))
  expect_identical(
    result[c("output", "warnings", "messages")],
    list(output = "[1] \"x\"", warnings = "w", messages = "m\n")
  )

  expected <- withr::with_seed(1, stats::runif(2))
  withr::with_seed(1, {
    prof_tree(first <- stats::runif(1), target.time = 0.05)
    expect_identical(c(first, stats::runif(1)), expected)
  })
})

test_that("what the code assigns is not left shared", {
  skip_if_not(capabilities("profmem"))
  prof_tree(value <- numeric(10), times = 1)
  address <- tracemem(value)
  untracemem(value)
  value[[1L]] <- 1
  expect_identical(tracemem(value), address)
  untracemem(value)
})

test_samplers("`times` is exact, and every run is in the profile", {
  count <- new.env()
  count$runs <- 0
  x <- prof_tree(times = 5, {
    count$runs <- count$runs + 1
    spin(0.04)
  })
  expect_identical(count$runs, 5)
  expect_identical(prof_info(x)$runs, 5)
  expect_about(prof_info(x)$wall, 0.04, 0)
  expect_true(all(prof_samples(x)$run %in% 1:5))
})

test_that("a slow first run is the profile, and a quick one is kept apart", {
  expect_identical(prof_info(prof_tree(spin(0.06), target.time = 0.1))$runs, 1)
  cache <- new.env()
  cached <- function() {
    if (is.null(cache$value)) {
      Sys.sleep(0.1)
      cache$value <- 1
    }
  }
  x <- prof_tree(cached(), target.time = 0.6)
  expect_lt(prof_info(x)$wall, 0.001)
  expect_about(prof_info(x)$first.run, 0.1, 0, 2)
  expect_about(prof_info(prof_filter(x, run = "first"))$wall, 0.1, 0, 2)
})

test_that("a wrapper's lazy argument is run once", {
  wrapper <- function(code) prof_tree(code)
  expect_about(prof_info(wrapper(spin(0.05)))$wall, 0.05, 0, 4)
})

test_that("code runs in `eval.frame`, and loops there are compiled", {
  env <- new.env()
  prof_tree(value <- 1, eval.frame = env, times = 1)
  expect_identical(env$value, 1)
  task <- new_task(quote(for (i in 1:3) i), env, NULL, new_settings())
  expect_identical(typeof(task$first), "bytecode")
  inner <- quote(lapply(x[, 1], function(i) return(i)))
  expect_length(find_calls(inner, "return"), 0L)
  prof_tree(expression(a <- 1, a <- a + 1), quoted = TRUE, times = 1)
  expect_identical(a, 2)
})

test_that("forced collections happen as asked, and are in no figure", {
  collections <- function(...) {
    count <- 0
    local_mock_gc <- function(...) count <<- count + 1
    env <- list2env(list(gc = local_mock_gc), parent = asNamespace("proftree"))
    for (name in c("prof_tree", "record_code", "repeat_task")) {
      env[[name]] <- `environment<-`(get(name), env)
    }
    env$prof_tree(..., times = 3)
    count
  }
  expect_identical(collections(NULL, gc = TRUE), 3)
  expect_identical(collections(NULL, gc = "auto"), 0)
  expect_identical(collections(Sys.sleep(0.26), gc = "auto"), 2)
  expect_identical(collections(Sys.sleep(0.26), gc = FALSE), 0)

  x <- prof_tree(NULL, gc = TRUE, times = 3)
  expect_lt(prof_info(x)$wall, system.time(gc())[["elapsed"]] / 2)
  expect_false("gc" %in% prof_functions(x)$name)
})

test_that("`file` gets a log, and is never overwritten", {
  path <- withr::local_tempfile()
  x <- prof_tree(spin(0.1), file = path, times = 1)
  expect_equal(
    utils::summaryRprof(path)$sampling.time, prof_info(x)$wall,
    tolerance = 0.1
  )
  before <- readLines(path)
  expect_error(
    prof_tree(stop("ran"), file = path), class = "proftree_error_file"
  )
  expect_identical(readLines(path), before)
  expect_error(
    prof_tree(stop("ran"), file = file.path(path, "inside")),
    class = "proftree_error_file"
  )
})

test_that("arguments are checked before anything runs", {
  bad <- list(
    real.time = NA, target.time = -1, target.time = Inf, times = 0, times = 1.5,
    interval = 0, interval = NA, interval = "1", gc = "yes", gc = NA,
    collapse.recursion = 1, simplify = NULL, file = 1, quoted = "no",
    eval.frame = list(), verbose = NA, workers = 3, native = NA
  )
  for (i in seq_along(bad)) {
    expect_error(
      do.call(prof_tree, c(quote(stop("ran")), bad[i])), names(bad)[[i]],
      class = "proftree_error_argument"
    )
  }
  expect_error(prof_tree(), class = "proftree_error_argument")
  expect_error(prof_tree(1, quoted = TRUE), class = "proftree_error_argument")
})

test_samplers("a long interval works", {
  x <- prof_tree(spin(0.05), interval = 1, times = 1)
  expect_about(prof_info(x)$wall, 0.05, 0, 4)
})

test_that("the progress bar is shown, and is not in the profile", {
  result <- evaluate_promise(
    prof_tree(spin(0.01), verbose = TRUE, target.time = 0.5)
  )
  expect_match(paste(result$messages, collapse = ""), "Profiling")
  expect_false(any(grepl("cli", prof_functions(result$result)$name)))
})
