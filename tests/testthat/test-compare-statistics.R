# Rounds of 12 functions on a machine whose speed wanders by a factor of two.
drifting_record <- function(rounds, extra = 0) {
  speed <- 1.5 + 0.5 * sin(seq_len(rounds) / 3)
  version <- function(extra) {
    cost <- stats::setNames(c(1 + extra, rep(1, 11L)), letters[1:12])
    lapply(speed, function(speed) {
      block_of(speed * cost * stats::rlnorm(12L, sdlog = 0.15))
    })
  }
  record_of(old = version(0), new = version(extra))
}

test_that("equal code seldom gets any verdict, with many rounds or few", {
  withr::local_seed(1L)
  for (rounds in c(4L, 20L)) {
    is_false <- replicate(60L, {
      any(by_function(judge_record(drifting_record(rounds))) != "same")
    })
    expect_lte(sum(is_false), 3L)
  }
})

test_that("a change of 10% is found through drift, and pinned", {
  withr::local_seed(2L)
  rows <- as.data.frame(judge_record(drifting_record(30L, extra = 1.2)))
  expect_equal(rows$name[rows$verdict != "same"], c("<whole>", "a"))
  expect_equal(rows$ratio[[1L]], 1.1, tolerance = 0.03)
  expect_true(all(rows$lower <= rows$change & rows$change <= rows$upper))
  expect_equal(rows$verdict == "slower", rows$lower > 0)
})

test_that("the whole's interval is a paired t interval, widened by 1%", {
  old <- c(10, 12, 11, 15, 13)
  new <- c(21, 23, 24, 29, 27)
  blocks <- function(seconds) lapply(seconds, function(f) block_of(c(f = f)))
  x <- judge_record(record_of(old = blocks(old), new = blocks(new)))
  test <- stats::t.test(new / mean(new) - old / mean(old), conf.level = 0.99)
  expect_equal(
    x$changes$new$ratio,
    mean(new) / mean(old) * c(1, exp(test$conf.int) * c(1 / 1.01, 1.01))
  )
})

test_that("one sample in each of a few rounds is no evidence", {
  block <- block_of(c(f = 1))
  x <- judge_record(record_of(
    old = rep(list(block), 4L), new = rep(list(c(block[-1L], g = 0.1)), 4L)
  ))
  expect_setequal(by_function(x), "same")
})

test_that("time that is sampled a block late is not noise", {
  blocks <- function(seconds) lapply(seconds, function(f) block_of(c(f = f)))
  late <- c(1.9, 0.1)
  record <- record_of(
    old = blocks(rep(late, 15L)), new = blocks(rep(rev(late) + 0.3, 15L))
  )
  record$blocks$old$wall[] <- 1
  record$blocks$new$wall[] <- 1.3
  expect_setequal(by_function(judge_record(record)), "slower")
})

test_that("one long pause is no evidence", {
  old <- rep(list(block_of(c(f = 1))), 30L)
  new <- replace(old, 7L, list(block_of(c(f = 1, g = 30))))
  x <- judge_record(record_of(old = old, new = new))
  expect_setequal(by_function(x), "same")
})

test_that("two logs are judged by their numbers of samples, and `drift`", {
  verdict <- function(old, new, ...) {
    by_function(prof_diff(profile_of(f = old), profile_of(f = new), ...))
  }
  expect_setequal(verdict(3, 9), "same")
  expect_setequal(verdict(300, 900), "slower")
  expect_setequal(verdict(20000, 18500), "same")
  expect_setequal(verdict(20000, 18500, drift = 0), "faster")
})

test_that("two profiles are judged per run, by how much their runs vary", {
  profile <- function(seconds) {
    blocks <- lapply(seconds, function(f) block_of(c(f = f)))
    record_of(blocks)$profiles[[1L]]
  }
  steady <- prof_diff(profile(rep(1, 40L)), profile(rep(2, 10L)))
  expect_equal(by_function(steady, "change"), c("<whole>" = 1, f = 1))
  expect_setequal(by_function(steady), "slower")
  erratic <- prof_diff(profile(rep(1, 40L)), profile(c(rep(1, 9L), 11)))
  expect_setequal(by_function(erratic), "same")
})

test_that("waiting that R's timer could not see still gets a verdict", {
  x <- profile_of(f = 200)
  y <- profile_of(f = 200, "<waiting>" = 1)
  y$samples$duration[[201L]] <- 400
  x$info$sampler <- y$info$sampler <- "timer"
  expect_equal(
    by_function(prof_diff(x, y)),
    c("<waiting>" = "slower", "<whole>" = "slower", f = "same")
  )
})

test_that("a version that uses no CPU gives no NaN", {
  x <- profile_of(f = 200)
  x$samples$cpu <- x$samples$duration
  x <- idle <- update(x, real.time = FALSE)
  idle$samples$cpu[] <- 0
  expect_setequal(by_function(prof_diff(idle, x)), "slower")
  expect_match(format(prof_diff(x, idle))[[1L]], "faster, with too little time")
  expect_setequal(by_function(prof_diff(idle, idle)), "same")
})
