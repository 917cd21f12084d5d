test_samplers("less CPU but more sleep is slower, and the sleep is named", {
  old <- function() spin(0.01)
  new <- function() {
    spin(0.002)
    Sys.sleep(0.05)
  }
  x <- prof_compare(old = old(), new = new(), target.time = 0.6)
  verdicts <- by_function(x)
  expect_equal(verdicts[["<whole>"]], "slower")
  expect_true(any(verdicts[c("Sys.sleep", "<waiting>")] %in% "slower"))
  expect_match(format(x)[[1L]], "^new is [0-9.]+ times slower than old")
  expect_about(as.data.frame(x)$new.time[[1L]], 0.052)
})

test_that("CPU time leaves a sleep out", {
  skip_on_os("windows")
  x <- prof_compare(
    old = spin(0.02), new = Sys.sleep(0.04),
    real.time = FALSE, target.time = 0.3
  )
  expect_equal(by_function(x)[["<whole>"]], "faster")
  expect_match(format(x), "Changes are in CPU time", all = FALSE)
})

test_that("allocation is given for each version", {
  skip_without_own_sampler()
  skip_if_not(capabilities("profmem"))
  rows <- as.data.frame(
    prof_compare(a = numeric(1e5), b = numeric(3e5), times = 30)
  )
  expect_equal(rows$a.alloc[[1L]], 8e5, tolerance = 0.05)
  expect_equal(rows$b.alloc[[1L]], 24e5, tolerance = 0.05)
})

test_that("forks are compared apart from the whole", {
  skip_without_own_sampler()
  forked <- function(seconds) {
    parallel::mclapply(1:2, function(i) spin(seconds), mc.cores = 2L)
  }
  rows <- as.data.frame(
    prof_compare(old = forked(0.02), new = forked(0.12), times = 9)
  )
  spins <- rows[rows$name == "spin", ]
  expect_true(spins$worker)
  expect_equal(spins$verdict, "slower")
  expect_about(spins$new.time, 0.24)
  expect_lt(rows$new.time[[1L]], rows$new.time[rows$name == "<workers>"])
})

test_that("versions are named after their code, and never alike", {
  x <- prof_compare(sqrt(1), sqrt(1), b = sqrt(2), exp(1), times = 1)
  expect_named(x$profiles, c("sqrt(1) #1", "sqrt(1) #2", "b", "exp(1)"))
  expect_equal(x$profiles$b$label, "sqrt(2)")
})

test_that("quoted versions come one by one or as a list", {
  env <- new.env()
  codes <- list(a = quote(x <- 1), b = expression(y <- 2))
  x <- prof_compare(codes, quoted = TRUE, eval.frame = env, times = 1)
  expect_named(x$profiles, c("a", "b"))
  expect_equal(mget(c("x", "y"), env), list(x = 1, y = 2))
  x <- prof_compare(p = codes$a, q = codes$b, quoted = TRUE, times = 1)
  expect_named(x$profiles, c("p", "q"))
})

test_that("versions passed through dots run where they were written", {
  wrapper <- function(...) prof_compare(..., own = exp(1), times = 1)
  wrapper(a = mine <- 1)
  expect_equal(mine, 1)
})

test_that("bad arguments are refused before any code runs", {
  refuses <- function(call, message) {
    expect_error(call, message, class = "proftree_error_argument")
  }
  refuses(prof_compare(), "two or more")
  refuses(prof_compare(stop()), "two or more")
  refuses(prof_compare(stop(), stop(), target = 1), "\"target\" is neither")
  refuses(prof_compare(a = mean, b = median), "\"a\" is neither")
  refuses(prof_compare(stop(), stop(), ), "is neither")
  refuses(prof_compare(stop(), stop(), times = 0), "`times`")
  refuses(prof_compare(stop(), stop(), target.time = NA), "`target.time`")
  refuses(prof_compare(stop(), stop(), gc = "torture"), "`gc`")
  x <- profile_of(f = 1)
  refuses(prof_diff(x, 1), "`y`")
  refuses(prof_diff(x, x, drift = -1), "`drift`")
  empty <- prof_read(local_log("sample.interval=1000"))
  refuses(prof_diff(x, empty), "`y` must be a profile that has samples")
  x$samples$cpu <- 1
  x$info$sampler <- "proftree"
  refuses(prof_diff(x, update(x, real.time = FALSE)), "CPU time")
})

test_that("a log can be compared with either clock", {
  x <- profile_of(f = 20)
  recorded <- x
  recorded$info$sampler <- "proftree"
  recorded$samples$cpu <- recorded$samples$duration / 2
  rows <- as.data.frame(prof_diff(x, update(recorded, real.time = FALSE)))
  expect_identical(rows$ratio[[1L]], 0.5)
})
