test_that("times are those of prof_functions() and as.data.frame()", {
  withr::local_seed(1L)
  for (trial in 1:10) {
    x <- profile_from(random_paths(60L))
    y <- profile_from(random_paths(40L, letters[2:5]))
    difference <- prof_diff(x, y)
    times <- by_function(difference, "new.time")
    functions <- prof_functions(y)
    expect_equal(unname(times[functions$name]), functions$total)
    tree <- diff_tree(difference)
    expect_equal(
      sort(tree$old.total[tree$old.total > 0]), sort(as.data.frame(x)$total)
    )
    below <- sum_groups(tree$new.total, tree$parent, length(tree$parent))
    expect_equal(tree$new.total, tree$new.self + below)
  }
})

test_that("where collections land changes no function", {
  x <- prof_diff(
    profile_of(a = 500, "a > <GC>" = 400, b = 500),
    profile_of(a = 500, "b > <GC>" = 400, b = 500)
  )
  expect_equal(
    by_function(x, "old.time"),
    c("<GC>" = 400, "<whole>" = 1400, a = 500, b = 500)
  )
  expect_setequal(by_function(x, "change"), 0)
})

test_that("collections stay in their callers if one log does not show them", {
  plain <- prof_read(local_log(c("sample.interval=1000000", rep("\"a\" ", 9L))))
  x <- prof_diff(plain, profile_of(a = 5, "a > <GC>" = 4))
  expect_equal(by_function(x, "change"), c("<whole>" = 0, a = 0))
})

test_that("top functions of different names are compared with each other", {
  x <- prof_diff(
    profile_of("old_f > g" = 500, old_f = 100),
    profile_of("new_f > g" = 500, new_f = 100)
  )
  expect_equal(diff_tree(x)$name[-1L], c("old_f -> new_f", "g"))
  expect_setequal(by_function(x), "same")
  expect_equal(
    by_function(x, "counterpart")[c("old_f", "new_f")],
    c(old_f = "new_f", new_f = "old_f")
  )
})

test_that("base R's functions, wrappers and parts are not paired", {
  is_paired <- function(old, new) {
    x <- prof_diff(profile_of(counts = old), profile_of(counts = new))
    !all(is.na(as.data.frame(x)$counterpart))
  }
  expect_false(is_paired(c(f = 9), c(Sys.sleep = 9)))
  expect_false(is_paired(c(f = 9), c("g > f" = 9)))
  expect_false(is_paired(c(f = 9, h = 9), c(g = 9, h = 9)))
})

test_that("a function without a name is followed when its line moves", {
  x <- prof_diff(
    profile_of("f > function (a.R:3)" = 500),
    profile_of("f > function (a.R:7)" = 500)
  )
  expect_setequal(by_function(x), "same")
})

test_that("workers' time is never part of the whole", {
  main <- rep("f", 200L)
  x <- prof_diff(
    profile_with_workers(main, rep("f", 200L)),
    profile_with_workers(main, rep(c("f", "f > <GC>"), c(600L, 100L)))
  )
  rows <- as.data.frame(x)
  expect_equal(rows$name, c("<whole>", "f", "<workers>", "f", "<GC>"))
  expect_equal(rows$worker, rep(c(FALSE, TRUE), 2:3))
  expect_equal(rows$change, c(0, 0, 500, 400, 100))
  expect_equal(rows$verdict, rep(c("same", "slower"), 2:3))
  expect_match(format(x), "^Workers, in worker-seconds", all = FALSE)
})

test_that("native frames are marked, and compared only if both have them", {
  native <- function(count) {
    x <- profile_of("f > dgemm_" = count)
    x$functions$library[x$functions$name == "dgemm_"] <- "libblas.so"
    x
  }
  x <- prof_diff(native(200), native(600))
  expect_true(by_function(x, "native")[["dgemm_"]])
  expect_match(format(x), "dgemm_ [libblas.so]", fixed = TRUE, all = FALSE)
  x <- prof_diff(profile_of(f = 200), native(200))
  expect_equal(by_function(x, "change"), c("<whole>" = 0, f = 0))
})

test_that("inverted and focused profiles are compared top down", {
  x <- profile_of("f > g > h" = 3, f = 1)
  inverted <- prof_diff(prof_invert(x), x)
  expect_equal(diff_tree(inverted)$name[-1L], c("f", "g", "h"))
  focused <- prof_diff(prof_focus(x, "g"), prof_focus(x, "g"))
  expect_equal(by_function(focused, "old.time"), c("<whole>" = 3, g = 3, h = 3))
})
