test_that("every repeat sees the inputs from before the real runs", {
  seen <- list2env(list(lengths = NULL))
  shorten <- function(x) {
    seen$lengths <- c(seen$lengths, length(x))
    x[-1L]
  }
  x <- 1:10
  prof_compare(a = x <- shorten(x), b = shorten(x), times = 6)
  expect_equal(x, 2:10)
  expect_equal(seen$lengths, c(10L, 9L, rep(10L, 10L)))
})

test_that("an input is a variable that is read before it is assigned", {
  inputs <- function(...) overwritten_inputs(eval(substitute(alist(...))))
  expect_equal(inputs(x <- sort(x), y[, 1] <- 0), c("x", "y"))
  expect_equal(inputs(names(x)[i] <- "a", f(i)), "x")
  expect_equal(inputs(for (i in v) s <- s + i), "s")
  expect_equal(inputs(x <- 1, f(x)), "x")
  expect_length(inputs(c(x <- 1, x), function(y) y <- y, z <- d$z), 0L)
})

test_that("a lazy argument that is only overwritten is never forced", {
  forced <- FALSE
  f <- function(x) prof_compare(c(x <- 1, x), x <- 2, times = 2)
  f(forced <- TRUE)
  expect_false(forced)
})

test_that("a missing input is the code's own error", {
  expect_error(prof_compare(no_such <- no_such, sqrt(1)), "no_such")
})

test_that("one run of each version warns where their inputs differ", {
  x <- y <- 1
  expect_warning(
    prof_compare(x <- x + 1, x <- x + 1, times = 1), "\"x\"",
    class = "proftree_warning_inputs"
  )
  expect_silent(prof_compare(x <- x + 1, y <- y + 1, times = 1))
})

test_that("repeats of one piece of code see its inputs too", {
  seen <- list2env(list(rows = NULL))
  note <- function(d) seen$rows <- c(seen$rows, nrow(d))
  trees <- NULL
  local({
    d <- mtcars
    prof_tree(times = 3, {
      note(d)
      d <- d[-1L, ]
      d$kpl <- d$mpg / 2
      d$mpg <- NULL
      trees <- rbind(trees, 1)
      note(trees)
    })
    expect_identical(dim(d), c(31L, 11L))
  })
  expect_identical(seen$rows, rep(c(32L, 1L), 3L))
})

test_that("a cache that the first run fills stays filled", {
  seen <- list2env(list(fills = 0))
  cache <- NULL
  fill <- function() seen$fills <- seen$fills + 1
  prof_tree(if (is.null(cache)) cache <- fill(), times = 3)
  expect_identical(seen$fills, 1)
})

test_that("a change in place is charged a copy only where it makes one", {
  skip_without_counted_memory()
  x <- numeric(1e6)
  profile <- prof_tree(x[1L] <- x[1L] + 1, target.time = 0.1)
  expect_identical(x[[1L]], 1)
  expect_lt(prof_info(profile)$alloc, 1e6)
  expect_lt(prof_info(prof_filter(profile, run = "first"))$alloc, 1e6)
  profiles <- prof_compare(x[1L] <- 2, replace(x, 1L, 2), times = 7)$profiles
  expect_identical(prof_info(profiles[[1L]])$runs, 6)
  expect_lt(prof_info(profiles[[1L]])$alloc, 1e6)
  expect_gt(prof_info(profiles[[2L]])$alloc, 8e6)
  shared <- x
  expect_gt(prof_info(prof_tree(x[1L] <- 3, times = 3))$alloc, 8e6)
})

test_that("a held copy shares what the original shares, and is let go", {
  env <- new.env()
  evalq(envir = env, {
    shared <- numeric(1000)
    parts <- list(shared, shared, numeric(10), list(integer(5)))
    deep <- Reduce(list, 1:1e5)
  })
  expect_identical(variable_bytes("parts", env), c(parts = 16140))
  expect_identical(variable_bytes("parts", env, TRUE), c(parts = 140))
  expect_lt(variable_bytes("deep", env), 1000)
  inputs <- hold_inputs("parts", alist(parts[[1]] <- 0), env)
  expect_identical(variable_bytes("parts", inputs$env, TRUE), c(parts = 140))
  expect_identical(inputs$env$parts, env$parts)

  x <- numeric(10)
  prof_tree(if (length(x) == 0L) x <- 0, times = 2)
  expect_identical(variable_bytes("x", environment(), TRUE), c(x = 80))
})

test_samplers("the copies for repeats are in no figure", {
  x <- numeric(1e6)
  profile <- prof_tree(x[1L] <- length(Sys.sleep(0.02)), times = 10)
  expect_false(isTRUE(prof_info(profile)$alloc > 2e6))
})

test_samplers("the copies for repeats hide none of the code's allocation", {
  x <- numeric(2e4)
  profile <- prof_tree(x[1L] <- sum(stats::runif(1e5)), times = 300)
  expect_gt(prof_info(profile)$alloc, 1e5)
})

test_that("only a plain test of a variable guards a cache", {
  expect_length(uncached_inputs(quote(if (!done) done <- TRUE)), 0L)
  expect_length(uncached_inputs(quote(if (is.null(s$a)) s$a <- 1)), 0L)
  expect_identical(uncached_inputs(quote(if (x[i] < 5) x[i] <- 0)), "x")
})

test_that("code whose inputs cannot be held runs once, unless asked", {
  f <- function(times, n = length(y)) {
    y <- 1
    prof_tree(target.time = 60, times = times, {
      y <- c(y, 0)
      n <- n + 1
    })
    n
  }
  expect_message(n <- f(NULL), "\"n\"", class = "proftree_message_once")
  expect_identical(n, 3)
  expect_message(n <- f(3), "\"n\"", class = "proftree_message_inputs")
  expect_identical(n, 3)
  large <- raw(1.01e8)
  expect_message(
    x <- prof_tree(large <- large, target.time = 60), "100 MB",
    class = "proftree_message_once"
  )
  expect_identical(prof_info(x)$runs, 1)
  expect_identical(prof_info(prof_tree(large <- large, times = 2))$runs, 2)
  compact <- seq_len(1e8)
  expect_silent(prof_tree(compact <- compact, target.time = 0.05))
})

test_that("a variable of an enclosing function is held too", {
  seen <- list2env(list(values = NULL))
  x <- 1
  raise <- function() x <<- x + 10
  local(prof_tree(times = 3, {
    seen$values <- c(seen$values, x)
    x <- x + 1
    raise()
  }))
  expect_identical(seen$values, c(1, 1, 1))
})

test_that("an active binding is not taken for an argument", {
  state <- list2env(list(value = 1, seen = NULL))
  makeActiveBinding("x", env = environment(), function(value) {
    if (missing(value)) state$value else state$value <- value
  })
  step <- function(x) {
    state$seen <- c(state$seen, x)
    x + 1
  }
  prof_compare(x <- step(x), step(x), times = 3)
  expect_identical(state$seen, c(1, 2, 1, 1, 1, 1))
  expect_identical(prof_info(prof_tree(x, times = 4))$runs, 4)
  expect_message(prof_tree(x <- x + 1, target.time = 60), "active binding")
})

test_that("an argument that a comparison forces is changed in place", {
  skip_without_counted_memory()
  f <- function(x) prof_compare(x[1L] <- 2, sqrt(2), times = 3)
  expect_lt(prof_info(f(numeric(1e6))$profiles[[1L]])$alloc, 1e6)
})

test_that("a lazy argument is one run, whatever `times` says", {
  wrapper <- function(code) prof_tree(code, times = 10)
  expect_warning(x <- wrapper(spin(0.01)), class = "proftree_warning_times")
  expect_identical(prof_info(x)$runs, 1)
})

test_that("an error in a repeat comes with its explanation", {
  f <- function(a) prof_tree(missing(a), times = 2)
  expect_message(
    expect_error(f(), "missing"), class = "proftree_message_repeat"
  )
})

test_that("an error that the code only reports is silent in repeats", {
  seen <- list2env(list(count = 0))
  count_error <- function(condition) {
    seen$count <- seen$count + 1
    invokeRestart(computeRestarts()[[1L]])
  }
  for (report in list(message, warning)) {
    expect_silent(withCallingHandlers(
      prof_tree(report(simpleError("reported")), times = 3),
      error = count_error
    ))
  }
  expect_identical(seen$count, 2)
})
