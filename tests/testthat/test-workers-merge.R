# Two versions take turns: 1 from 10 to 12 and 16 to 18, and 2 from 13 to 15.
turns <- list(start = c(10, 13, 16), wall = c(2, 2, 2), group = c(1, 2, 1))

test_that("samples are cut at the ends of stretches", {
  samples <- list(
    stack = 1:5, time = c(11, 12.5, 12.75, 17, 17),
    duration = c(2, 1.5, 0, 4.5, 0), cpu = c(2, 0, 0, 2.25, 0),
    alloc = c(0, 0, 7, 0, 9)
  )
  expect_equal(share_samples(samples, turns), list(
    stack = c(1L, 2L, 4L, 4L, 5L), time = c(1, 2, 2, 3, 3),
    duration = c(1, 1, 2, 1, 0), cpu = c(1, 0, 1, 0.5, 0),
    alloc = c(0, 0, 0, 0, 9), group = c(1L, 1L, 2L, 1L, 1L)
  ))
})

test_that("one version's function never shows in another", {
  samples <- list(stack = 1:2, time = c(11.5, 14), duration = c(1.5, 2.5))
  pieces <- share_samples(samples, turns)
  expect_identical(pieces$stack, c(1L, 1L, 2L))
  expect_identical(pieces$group, c(1L, 1L, 2L))
})

test_that("a worker that covers all stretches has exactly their time", {
  withr::local_seed(1)
  for (i in 1:20) {
    time <- sort(c(stats::runif(sample(30L, 1L), 9, 19), 19))
    samples <- list(time = time, duration = diff(c(9, time)))
    pieces <- share_samples(samples, turns)
    expect_equal(as.vector(rowsum(pieces$duration, pieces$group)), c(4, 2))
    first <- take_rows(pieces, pieces$group == 1L)
    expect_equal(first$time, cumsum(first$duration))
  }
})

test_that("a worker's clock may have any origin, and may drift", {
  samples <- list(time = c(5000, 6000), duration = c(0, 1000))
  drifting <- on_our_clock(samples, rbind(c(5000, -4990), c(6000, -4989.9)))
  expect_equal(drifting, list(time = c(10, 1010.1), duration = c(0, 1000.1)))
  held_up <- on_our_clock(samples, rbind(c(5000, -4992), c(6000, -4990)))
  expect_equal(held_up, list(time = c(10, 1010), duration = c(0, 1000)))
})

test_that("work without times is spread over the stretches", {
  pieces <- spread_samples(
    list(duration = c(1, 1, 1, 50), waiting = c(FALSE, FALSE, FALSE, TRUE)),
    turns
  )
  work <- pieces$duration * !pieces$waiting
  expect_equal(as.vector(rowsum(work, pieces$group)), c(2, 1))
  expect_equal(sum(pieces$duration), 6)
})

test_that("each version gets its own work, in its own run", {
  own <- function(runs) {
    x <- profile_from(rep("wait", 2L * runs))
    x$samples$run <- rep(seq_len(runs), each = 2L)
    x$samples$cpu <- numeric(2L * runs)
    x$info$runs <- runs
    x
  }
  tasks <- c("a", "a", "gap", "b", "b", "gap", "a", "c")
  report <- list(
    name = "worker 1", is_timed = TRUE, clocks = rbind(c(0, 10), c(8, 10)),
    profile = profile_from(paste("workLoop > do.call >", tasks))
  )
  merged <- merge_workers(list(own(2L), own(1L)), list(report), turns, NULL)
  expect_equal(
    by_path(merged[[1L]]),
    c(wait = 2, "<workers>" = 2, "<workers> > a" = 1.5, "<workers> > c" = 0.5)
  )
  expect_equal(by_path(merged[[2L]])[["<workers> > b"]], 2)
  expect_identical(merged[[1L]]$samples$run, rep(c(1L, 1L, 2L, 2L), 2L))
  # The worker had no CPU times, and the main process keeps its own.
  expect_identical(prof_info(merged[[1L]])$cpu, 0)
  expect_identical(prof_workers(merged[[1L]])$cpu, NA_real_)
})

test_that("forks that never overlap share a lane", {
  x <- profile_from(rep("f", 5L))
  x$samples <- list(
    stack = rep(1L, 5L), time = c(9, 2, 5, 4, 8), duration = c(9, 2, 4, 2, 3),
    process = 1:5
  )
  x$processes <- list(pid = 1:5, worker = c(NA, letters[1:4]))
  packed <- pack_forks(x)
  expect_identical(
    packed$processes,
    list(pid = c(1L, NA, 3L), worker = c(NA, "fork 1", "fork 2"))
  )
  expect_identical(packed$samples$time, c(9, 2, 4, 8, 5))
})
