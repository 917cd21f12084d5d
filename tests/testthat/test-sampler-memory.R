test_that("large pieces are counted exactly, and the peak is another thing", {
  skip_without_counted_memory()
  before <- sum(gc()[, 2L]) * 2^20
  x <- prof_tree(for (i in 1:60) piece <- numeric(1e6), times = 1)
  expect_about(measure_of(x, "numeric", "alloc"), 60 * 8e6, 0.001, 0.02)
  expect_identical(prof_info(x)$memory, "counted")
  expect_lt(prof_info(x)$peak - before, 40 * 8e6)
  expect_gt(as.data.frame(x)$release[[1L]], 20 * 8e6)
})

test_that("small and middling pieces are counted closely", {
  skip_without_counted_memory()
  # Filling them takes long enough for several samples between collections.
  fill <- compiler::cmpfun(function(values, count) {
    for (i in seq_len(count)) sqrt(values)
  })
  for (size in c(500, 5e3, 5e4)) {
    values <- as.double(seq_len(size)) + 1
    x <- prof_tree(fill(values, 1e8 / size), times = 1)
    expect_about(prof_info(x)$alloc, 8e8, 0.25, 0.25)
  }
})

test_that("small pieces are counted when collections outnumber samples", {
  skip_without_counted_memory()
  skip_on_cran()
  # A new R has a small heap. This interval is the default's after some hours.
  output <- run_in_new_r({
    fill <- compiler::cmpfun(function(values) for (i in 1:5e5) sqrt(values))
    x <- prof_tree(fill(numeric(1000)), times = 1, interval = 0.06)
    cat(prof_info(x)$alloc)
  })
  expect_about(as.numeric(output), 4e9, 0.4, 0.4)
})

test_that("an allocation goes to the function that made it", {
  skip_without_counted_memory()
  small <- function() numeric(1e5)
  large <- function() numeric(4e5)
  x <- prof_tree(times = 1, {
    small()
    large()
    Sys.sleep(0.02)
  })
  expect_about(measure_of(x, "small", "alloc"), 8e5, 0, 0.1)
  expect_about(measure_of(x, "large", "alloc"), 32e5, 0, 0.1)
  expect_identical(measure_of(x, "Sys.sleep", "alloc"), 0)
})

test_that("allocations between two samples are not charged to slower code", {
  skip_without_counted_memory()
  one <- compiler::cmpfun(function() numeric(5e3))
  three <- compiler::cmpfun(function() numeric(15e3))
  count <- compiler::cmpfun(function(steps) for (i in seq_len(steps)) i)
  loop <- compiler::cmpfun(function(steps) {
    for (i in 1:3000) {
      one()
      three()
      count(steps)
    }
  })
  # The first is too fast for every record to be logged.
  for (steps in c(2e3, 4e4)) {
    x <- prof_tree(loop(steps), times = 1)
    expect_about(measure_of(x, "one", "alloc"), 3000 * 4e4, 0.6, 1)
    expect_about(measure_of(x, "three", "alloc"), 3000 * 12e4, 0.6, 0.4)
    expect_lt(measure_of(x, "count", "alloc"), 0.5 * prof_info(x)$alloc)
  }
})

test_that("lines that make vectors of one size each get their own", {
  skip_without_counted_memory()
  code <- c(
    "function(v) for (i in 1:2000) {", "a <- v * 2", "b <- v + 1",
    "for (j in 1:2e4) j", "}"
  )
  loop <- compiler::cmpfun(eval(parse(text = code, keep.source = TRUE)))
  values <- numeric(1e4)
  lines <- prof_lines(prof_tree(loop(values), times = 1))
  lines <- lines[lines$fun %in% "loop", ]
  for (line in 2:3) {
    expect_about(lines$alloc[lines$line == line], 2000 * 8e4, 0.5, 0.5)
  }
})

test_that("a large vector is not charged to the small ones before it", {
  skip_without_counted_memory()
  many <- compiler::cmpfun(function() for (i in 1:5000) numeric(5e3))
  x <- prof_tree(times = 1, {
    many()
    numeric(5e7)
  })
  expect_lt(measure_of(x, "many", "alloc"), 1.5 * 5000 * 4e4)
  expect_about(prof_info(x)$alloc, 6e8, 0.25, 0.25)
})

test_that("a plain loop allocates no vectors to speak of", {
  skip_without_counted_memory()
  add <- compiler::cmpfun(function(a, b) pairlist(a, b))
  loop <- compiler::cmpfun(function() for (i in 1:3e5) add(NULL, NULL))
  root <- as.data.frame(prof_tree(loop(), times = 1))[1L, ]
  expect_gt(root$cons, 10 * root$alloc)
})

test_samplers("duplications are counted", {
  copy <- function(v) {
    v[[1L]] <- 0
    v
  }
  shared <- numeric(1e4)
  x <- prof_tree(for (i in 1:1000) copy(shared), times = 20)
  expect_about(as.data.frame(x)$dups[[1L]], 1000, 0.3, 0.3)
})

test_that("torture gives memory by line", {
  skip_without_counted_memory()
  skip_on_cran()
  output <- run_in_new_r({
    code <- c("{", "a <- numeric(100)", "b <- numeric(3000)", "a[1] <- 1", "}")
    # Each figure rests on a single record, so take the median of three.
    allocs <- replicate(3L, {
      lines <- prof_lines(prof_tree(
        parse(text = code, keep.source = TRUE)[[1L]],
        quoted = TRUE, gc = "torture", times = 1
      ))
      lines$alloc[match(2:3, lines$line)]
    })
    allocs[is.na(allocs)] <- 0
    cat(apply(allocs, 1L, median), gctorture(FALSE), sep = "\n")
  })
  expect_about(as.numeric(output[[1L]]), 848, 0, 0.1)
  expect_about(as.numeric(output[[2L]]), 24048, 0, 0.01)
  expect_identical(output[[3L]], "FALSE")
})

test_that("the user's own Rprofmem() is left running", {
  skip_without_counted_memory()
  log <- withr::local_tempfile()
  withr::defer(utils::Rprofmem(NULL))
  logged <- function() {
    numeric(123456)
    utils::Rprofmem(NULL)
    any(startsWith(readLines(log), "987696 :"))
  }
  utils::Rprofmem(log, threshold = 1e5)
  x <- prof_tree(spin(0.02), times = 1)
  expect_true(logged())
  expect_identical(prof_info(x)$memory, "lower bound")

  x <- prof_tree(times = 1, {
    utils::Rprofmem(log, threshold = 1e5)
    spin(0.02)
  })
  expect_true(logged())
  expect_identical(prof_info(x)$memory, "lower bound")
})
