# The fields of a protocol buffer, named by number: numbers, or bytes.
read_message <- function(bytes, packed = FALSE) {
  at <- 0L
  varint <- function() {
    size <- match(TRUE, bytes[at + 1:10] < 128L)
    at <<- at + size
    sum(bytes[at - size + seq_len(size)] %% 128 * 128^(seq_len(size) - 1L))
  }
  fields <- list()
  while (at < length(bytes)) {
    key <- if (packed) 0 else varint()
    value <- varint()
    if (key %% 8 == 2) {
      at <- at + value
      value <- bytes[at - value + seq_len(value)]
    }
    fields <- c(fields, stats::setNames(list(value), key %/% 8))
  }
  if (packed) unlist(fields, use.names = FALSE) else fields
}

# A matrix of each stack's values, by type.
read_pprof <- function(x) {
  connection <- gzfile(local_export(x, "pprof"), "rb")
  on.exit(close(connection))
  fields <- read_message(as.integer(readBin(connection, raw(), 1e6)))
  part <- function(number) unname(fields[names(fields) == number])
  strings <- vapply(part(6), function(text) rawToChar(as.raw(text)), "")
  functions <- lapply(part(5), read_message)
  places <- vapply(lapply(part(4), read_message), function(location) {
    line <- read_message(location$`4`)
    fun <- functions[[line$`1`]]
    paste(c(strings[c(fun$`2`, fun$`4`) + 1], line$`2`), collapse = ":")
  }, "")
  samples <- lapply(part(2), read_message)
  values <- do.call(rbind, lapply(samples, function(sample) {
    read_message(sample$`2`, packed = TRUE)
  }))
  types <- vapply(lapply(part(1), read_message), `[[`, 0, "1")
  colnames(values) <- strings[types + 1]
  rowsum(values, vapply(samples, function(sample) {
    stack <- read_message(sample$`1`, packed = TRUE)
    paste(rev(places[stack]), collapse = " > ")
  }, ""))
}

profile_with_lines <- function() {
  prof_read(local_log(c(
    "line profiling: sample.interval=1000000", "#File 1: a.R",
    paste0(
      "\"g\" 1#3 ",
      stack_lines("tryCatch > tryCatchList > tryCatchOne > doTryCatch"),
      "1#2 \"f\" "
    ),
    "1#4 \"f\" 1#5 \"f\" 1#9 ",
    "1#9 "
  )))
}

test_that("pprof has each measure per run, beyond 32 bits", {
  x <- timed_profile(
    c("f > c", "f", "f > c"), c(10, 2, 0),
    cpu = c(4, 2, 0), alloc = c(0, 0, 6e9), runs = 2, native = c(c = "x.so")
  )
  expect_equal(read_pprof(x), rbind(
    f = c(time = 1e9, cpu = 1e9, wait = 0, alloc = 0),
    "f > c [x.so]" = c(5e9, 2e9, 3e9, 3e9)
  ))
  expect_equal(colnames(read_pprof(update(x, real.time = FALSE)))[[1L]], "cpu")
})

test_that("pprof keeps lines through folding, and recursion", {
  expect_setequal(rownames(read_pprof(profile_with_lines())), c(
    "f:a.R:2 > tryCatch:a.R:3 > g", "f:a.R:5 > f:a.R:4", "<top level>:a.R:9"
  ))
})

test_that("workers' time is a measure of its own", {
  x <- profile_in_lanes()
  expect_equal(colSums(read_pprof(x)), c(time = 5e9, workers = 6e9))
  lines <- export_lines(x, "callgrind")
  expect_true("summary: 5000000000 6000000000" %in% lines)
})

test_that("callgrind names things once, and counts recursion once", {
  x <- profile_of("(1) f > g > (1) f" = 2, "(1) f" = 1)
  lines <- export_lines(x, "callgrind")
  expect_equal(lines[-seq_len(match("", lines))], c(
    "fl=(1) ???", "fn=(1) <top level>",
    "cfi=(1)", "cfn=(2) (1) f", "calls=1 0", "0 3000000000", "",
    "fl=(1)", "fn=(2)", "0 3000000000",
    "cfi=(1)", "cfn=(3) g", "calls=1 0", "0 2000000000"
  ))
})

test_that("callgrind has the lines of costs and of calls", {
  lines <- export_lines(profile_with_lines(), "callgrind")
  expect_equal(sub(" .*", "", grep("^[0-9]", lines, value = TRUE)), c(
    "9", "0", "9", "4", "2", "3", "0"
  ))
})
