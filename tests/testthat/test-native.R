skip_without_native <- function() {
  skip_without_own_sampler()
  load_workload("native.c")
}

ten_parts <- compiler::cmpfun(function(steps = 1e5) .Call("ten_parts", steps))

hottest_path <- function(x) {
  names(which.max(by_path(x, "self")))
}

test_that("static functions are named, with their library and their shares", {
  skip_without_native()
  x <- prof_tree(ten_parts(), native = TRUE, interval = 2e-4, target.time = 0.6)
  functions <- prof_functions(update(x, real.time = FALSE))
  rows <- match(c("one_part", "three_parts", "six_parts"), functions$name)
  shares <- functions$self[rows] / sum(functions$self)
  expect_lt(max(abs(shares - c(0.1, 0.3, 0.6))), 0.1)
  expect_identical(functions$library[rows], rep("native.so", 3L))
  expect_identical(hottest_path(x), "ten_parts > ten_parts > six_parts")
  # The R function and the C function of one name stay apart.
  expect_setequal(
    functions$native[functions$name == "ten_parts"], c(TRUE, FALSE)
  )
  expect_adds_up(x)

  hidden <- update(x, native = FALSE)
  expect_identical(hottest_path(hidden), "ten_parts")
  expect_equal(as.data.frame(hidden)$total[[1L]], as.data.frame(x)$total[[1L]])
})

test_that("the interpreter's frames are left out", {
  skip_without_native()
  x <- prof_tree(spin(0.2), native = TRUE, times = 1)
  names <- prof_functions(x)$name
  expect_false(any(grepl("^(Rf_eval|bcEval|Rf_applyClosure|main$)", names)))
  expect_false("proftree.so" %in% prof_functions(x)$library)
})

test_that("logging an allocation leaves no frames", {
  skip_without_native()
  x <- prof_tree(
    numeric(1e4), native = TRUE, interval = 2e-4, target.time = 0.3
  )
  writes <- vapply(c("fputc", "fprintf", "__fprintf_chk"), measure_of, 0, x = x)
  expect_lt(sum(writes), 0.005 * prof_info(x)$wall)
})

test_that("R calling C calling R is in the right order", {
  skip_without_native()
  call_back <- compiler::cmpfun(function(f) .Call("call_back", f))
  inner <- function() ten_parts()
  outer <- function() call_back(function() call_back(inner))
  x <- prof_tree(
    outer(), native = TRUE, collapse.recursion = FALSE, target.time = 0.3
  )
  expect_match(hottest_path(x), paste0(
    "^outer > (call_back > call_back > call_once > [^ ]+( [^>]+)? > ){2}",
    "ten_parts > ten_parts > six_parts$"
  ))

  objective <- function(p) ten_parts(1e4) * 0 + sum((p - 1)^2)
  x <- prof_tree(optim(c(0, 0), objective), native = TRUE, target.time = 0.3)
  expect_match(
    hottest_path(x), "^optim > .*nmmin > .* > ten_parts > six_parts$"
  )
})

load_copy <- function(path, name, env = parent.frame()) {
  copy <- file.path(withr::local_tempdir(.local_envir = env), name)
  file.copy(path, copy)
  copy
}

test_that("a stripped library is one node, never a neighbour's name", {
  stripped <- load_copy(skip_without_native(), "stripped.so")
  skip_if(system2("strip", shQuote(stripped)) != 0L, "needs strip")
  dyn.load(stripped)
  withr::defer(dyn.unload(stripped))
  run <- compiler::cmpfun(function() {
    .Call("ten_parts", 1e5, PACKAGE = "stripped")
  })
  x <- prof_tree(run(), native = TRUE, target.time = 0.2)
  expect_identical(hottest_path(x), "run > .Call > ten_parts > stripped.so")
})

test_that("a library that is unloaded during the run keeps its names", {
  original <- skip_without_native()
  kept <- load_copy(original, "kept.so")
  deleted <- load_copy(original, "deleted.so")
  use <- function(path, name) {
    dyn.load(path)
    on.exit(dyn.unload(path))
    .Call("ten_parts", 3e6, PACKAGE = name)
  }
  functions <- prof_functions(prof_tree(native = TRUE, times = 1, {
    use(kept, "kept")
    use(deleted, "deleted")
    unlink(deleted)
  }))
  expect_true("six_parts" %in% functions$name[functions$library %in% "kept.so"])
  expect_identical(
    functions$name[functions$library %in% "deleted.so"], "deleted.so"
  )
})

test_that("C++ names are demangled, and exceptions and loading are survived", {
  library <- load_copy(skip_without_native(), "loaded.so")
  load_workload("throwing.cpp")
  x <- prof_tree(.C("sum_in_template", 3e7L, 0), native = TRUE, times = 1)
  expect_match(hottest_path(x), "double workload::sum_up<double>\\(int\\)$")
  x <- prof_tree(
    .C("throw_in_two_threads", 50000L, library),
    native = TRUE, interval = 1e-4, times = 1
  )
  expect_identical(prof_info(x)$status, "complete")
  expect_true(any(startsWith(prof_functions(x)$name, "workload::")))
})

test_that("a wrong unwind table costs only the native callers", {
  skip_without_native()
  run <- compiler::cmpfun(function() .Call("mislead_unwinder", 2e8))
  x <- prof_tree(run(), native = TRUE, times = 1)
  expect_identical(hottest_path(x), "run > misdescribed")
})

test_that("forked workers have native frames too", {
  skip_without_native()
  x <- prof_tree(
    parallel::mclapply(1:2, function(i) ten_parts(3e6), mc.cores = 2),
    native = TRUE, times = 1
  )
  expect_gt(measure_of(x, "six_parts"), 0)
})

test_that("where it cannot work, it says so before the code runs", {
  withr::local_options(proftree.sampler = "timer")
  expect_error(
    prof_tree(stop("ran"), native = TRUE), "own sampler",
    class = "proftree_error_unsupported"
  )
})
