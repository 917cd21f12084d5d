test_that("only the first run of each version assigns, prints and warns", {
  n <- 0
  expect_output(
    prof_compare(a = cat(n <- n + 1), b = cat(n <- n + 1), target.time = 0.02),
    "^12$"
  )
  expect_equal(n, 2)
  expect_equal(
    capture_warnings(prof_compare(warning("a"), warning("b"), times = 6)),
    c("a", "b")
  )
})

test_that("`times` is the exact number of runs of each version", {
  for (times in c(1, 2, 5, 257)) {
    counts <- list2env(list(a = 0, b = 0))
    add <- function(name) counts[[name]] <- counts[[name]] + 1
    x <- prof_compare(add("a"), add("b"), times = times)
    expect_equal(c(counts$a, counts$b), c(times, times))
    expect_equal(x$design, if (times < 5) "few runs" else "rounds")
  }
})

test_that("slow code gets enough rounds for a verdict", {
  x <- prof_compare(Sys.sleep(0.01), Sys.sleep(0.08), target.time = 0)
  expect_equal(x$rounds, wanted_rounds)
  expect_equal(by_function(x)[["<whole>"]], "slower")
  plan <- new_plan()
  expect_lt(share_done(plan, fewest_rounds, patience_seconds - 1, 3), 1)
  expect_gte(share_done(plan, fewest_rounds, patience_seconds + 1, 3), 1)
})

test_that("code that is slow only at first still gets short blocks", {
  cache <- new.env()
  cached <- function() cache$value <- cache$value %||% system.time(spin(0.3))
  x <- prof_compare(cached(), cached(), target.time = 1)
  expect_gt(x$rounds, wanted_rounds)
})

test_that("a round gives every version the same random numbers", {
  draws <- list2env(list(a = NULL, b = NULL))
  draw <- function(name) draws[[name]] <- c(draws[[name]], stats::runif(1L))
  withr::local_seed(1L)
  expected <- stats::runif(3L)
  set.seed(1L)
  prof_compare(draw("a"), draw("b"), times = 8)
  expect_equal(c(draws$a[[1L]], draws$b[[1L]], stats::runif(1L)), expected)
  expect_equal(draws$a[-1L], draws$b[-1L])
  expect_equal(anyDuplicated(draws$a), 0L)
})

test_that("no random seed is made where there was none", {
  withr::local_preserve_seed()
  suppressWarnings(rm(".Random.seed", envir = globalenv()))
  prof_compare(sqrt(1), sqrt(2), times = 8)
  expect_false(exists(".Random.seed", globalenv()))
})

test_that("each version takes each place equally often, in varied orders", {
  for (count in 2:4) {
    next_order <- balanced_orders(count)
    orders <- replicate(count * 200L, next_order())
    expect_true(all(apply(orders, 1L, tabulate) == 200L))
    expect_true(all(apply(orders, 2L, sort) == seq_len(count)))
    expect_equal(ncol(unique(orders, MARGIN = 2L)), factorial(count))
  }
})

test_that("an error reaches the caller, with its version in prof_last()", {
  runs <- list2env(list(count = 0))
  fails <- function(run) {
    runs$count <- runs$count + 1
    if (runs$count == run) stop(errorCondition("no", class = "mine"))
  }
  for (run in c(1, 2, 9)) {
    runs$count <- 0
    expect_error(
      suppressMessages(prof_compare(sqrt(1), fails(run), exp(1))),
      class = "mine"
    )
    expect_equal(prof_last()$label, "fails(run)")
    expect_equal(prof_info(prof_last())$status, "error")
    expect_null(session$recorder)
    expect_equal(sink.number("message"), 2L)
  }
})

test_that("rounds go on until the answer is precise or overwhelming", {
  blocks <- function(ratio, noise) {
    lapply(list(rep(1, 50L), ratio + c(-noise, noise)), function(wall) {
      lapply(list(runs = 1, wall = wall, cpu = wall), rep_len, 50L)
    })
  }
  expect_true(is_clear(blocks(1, 0.01), 2))
  expect_false(is_clear(blocks(1.2, 0.3), 2))
  expect_true(is_clear(blocks(3, 0.9), 2))
  busy <- Map(replace, blocks(1, 0.3), "cpu", list(list(rep(0.1, 50L))))
  expect_true(is_clear(busy, 2))
  expect_false(is_clear(busy, 6))
})
