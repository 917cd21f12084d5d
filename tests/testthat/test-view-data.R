test_that("numbers and text survive packing", {
  skip_if_not_installed("jsonlite")
  set.seed(1L)
  for (size in c(0:4, 300L)) {
    numbers <- round(rnorm(size) * 10^runif(size, 0, 14))
    numbers <- rep(numbers, sample(c(1L, 1L, 2L, 200L), size, TRUE))
    columns <- unpack_columns(pack_columns(list(a = numbers, b = NULL, c = 1L)))
    expect_named(columns, c("a", "c"))
    expect_identical(unpack_numbers(columns$a), numbers)
  }
  latin1 <- iconv("caf\u00e9", "UTF-8", "latin1")
  columns <- unpack_columns(pack_columns(list(
    doubles = c(-1.6, NA, NaN, Inf, 0.4), integers = c(NA, -3L),
    text = c("", NA, "a\nb", latin1)
  )))
  expect_identical(unpack_numbers(columns$doubles), c(-2, 0, 0, 0, 0))
  expect_identical(unpack_numbers(columns$integers), c(0, -3))
  expect_identical(unpack_text(columns$text), c("", "", "a\nb", "caf\u00e9"))
})

test_that("ids are packed in as many bits as the greatest needs", {
  for (ids in list(1L, c(5L, 1L, 7L), 255:257, c(.Machine$integer.max, 1:9))) {
    bytes <- .Call(C_pack_bits, ids)
    width <- as.integer(bytes[[1L]])
    expect_equal(width, ceiling(log2(max(ids) + 1)))
    bits <- as.integer(rawToBits(bytes[-1L]))[seq_len(width * length(ids))]
    expect_equal(colSums(matrix(bits, width) * 2^(seq_len(width) - 1)), ids)
  }
})

test_that("the steps give each folding's paths", {
  set.seed(2L)
  frames <- c(
    "f", "g", "h", "Recall", "eval", "tryCatch", "tryCatchList",
    "compiler:::tryCmpfun"
  )
  for (trial in 1:5) {
    paths <- replicate(40L, {
      paste(c("main", sample(frames, sample(8L, 1L), TRUE)), collapse = " > ")
    })
    x <- profile_of(counts = stats::setNames(rep(1L, 40L), paths))
    x$functions$library[x$functions$name == "h"] <- "h.so"
    columns <- sent_columns(x)
    for (bits in 0:7) {
      on <- bitwAnd(bits, c(4L, 2L, 1L)) > 0L
      view <- update(
        x, simplify = on[[1L]], collapse.recursion = on[[2L]], native = on[[3L]]
      )
      expect_identical(
        replay_steps(x, columns, paste(as.integer(on), collapse = "")),
        prof_samples(view)$stack
      )
    }
  }
})

test_that("samples go by process, with their times", {
  x <- profile_of(f = 2, "<workers> > g" = 2)
  x$processes <- list(pid = 1:2, worker = c("node 1", NA))
  x$samples$process <- c(2L, 2L, 1L, 1L)
  x$samples$time <- c(1, 2, 1.5, 4)
  x$samples$cpu <- c(1, 0.25, 0, NA)
  columns <- sent_columns(x)
  seconds <- function(name) unpack_numbers(columns[[name]]) / 1e9
  expect_identical(unpack_text(columns$lane.worker), c("node 1", ""))
  expect_equal(unpack_numbers(columns$lane.samples), c(2, 2))
  expect_equal(
    cumsum(seconds("sample.gap") + seconds("sample.duration")), c(1.5, 4, 1, 2)
  )
  expect_equal(seconds("sample.wait"), c(1, 0, 0, 0.75))
  expect_equal(unpack_numbers(columns$sample.unclocked), c(0, 1, 0, 0))
})

test_that("equal samples take almost no room", {
  expect_lt(nchar(viewer_data(profile_of("f > g" = 20000))), 1000L)
})

test_that("an edited profile is an error", {
  x <- profile_of(f = 2)
  expect_error(viewer_data(mtcars), class = "proftree_error_argument")
  for (process in list(c(1L, 5L), c(1L, NA), c(0L, 1L))) {
    x$samples$process <- process
    expect_error(viewer_data(x), class = "proftree_error_malformed")
  }
  x <- profile_of(f = 2)
  x$files <- list(path = "a.R", text = list(list(sum)), owner = list(NULL))
  expect_error(viewer_data(x), class = "proftree_error_malformed")
})
