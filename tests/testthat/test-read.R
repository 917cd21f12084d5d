paths_in <- function(...) {
  raw_paths(read_raw(local_log(c(...))))
}

expect_skips <- function(path, paths, count, first) {
  testthat::expect_warning(
    x <- read_raw(path), sprintf("line %d of", first),
    class = "proftree_warning_damaged"
  )
  testthat::expect_identical(raw_paths(x), paths)
  testthat::expect_identical(x$info$skipped, count)
}

test_that("all eight headers are read", {
  flags <- expand.grid(memory = 0:1, gc = 0:1, lines = 0:1) == 1
  words <- paste(c("memory", "GC", "line"), "profiling: ")
  for (row in 1:8) {
    header <- paste0(c(words[flags[row, ]], plain), collapse = "")
    sample <- paste0(if (flags[row, "memory"]) ":1:2:3:4:", "\"g\" \"f\" ")
    log <- read_logs(local_log(c(header, sample)))
    expect_identical(unlist(log$sections[colnames(flags)]), flags[row, ])
    expect_identical(raw_paths(log$profile), "f > g")
    expect_identical(log$profile$samples$duration, 0.02)
  }
})

test_that("heap levels become bytes, and their changes lower bounds", {
  x <- read_raw(local_log(c(
    with_memory, ":10:3000000000:560:7:\"f\" ", ":12:2:504:1:", ":11:5:616:0:"
  )))
  expect_identical(x$samples$large, c(24e9, 16, 40))
  expect_identical(x$samples$small, c(80, 96, 88))
  expect_identical(x$samples$alloc, c(0, 16, 24))
  expect_identical(x$samples$release, c(0, 24e9 - 16, 8))
  expect_identical(x$samples$cons, c(0, 0, 112))
  expect_identical(x$samples$dups, c(7, 1, 0))
  expect_identical(x$samples$stack, c(1L, 0L, 0L))
  expect_identical(x$info$memory, "lower bound")
})

test_that("a reference belongs to the name after it", {
  expect_identical(
    paths_in(
      with_lines, "#File 1: a.R", "\"c\" 1#2 \"f\" 1#5 \"g\" ", "1#7 ",
      "\"f\" 1#7 ", "3#1 \"f\" "
    ),
    c("g@a.R:5 > f@a.R:2 > c", "@a.R:7", "@a.R:7 > f", "f@NA:1")
  )
})

test_that("a path is the whole rest of its line", {
  paths <- c("", "<text>", "a b: #1.R", "D:\\PhD\\pkg/R/a.R", "new\nline.R")
  files <- seq_along(paths)
  log <- rbind(paste0("#File ", files, ": ", paths), paste0(files, "#1 "))
  expect_identical(paths_in(with_lines, log), paste0("@", paths, ":1"))
})

test_that("a name can hold almost anything", {
  names <- c(
    "pkg:::f", "obj$m", "x[[\"a b\"]]", "[[", ":", "a b", "a\"b", "\"", "a\\",
    "a\tb", "a\rb", "a\nb", "a\n\nb", "1#2", "#File 1: x", "caf\u00e9", " ",
    "method(gen, Cls)", plain, strrep("n", 3000L)
  )
  for (name in names) {
    expect_identical(
      paths_in(plain, sprintf("\"%s\" \"f\" \"%s\" ", name, name), "\"g\" "),
      c(paste(name, "> f >", name), "g")
    )
  }
  latin1 <- local_bytes(plain, "\n\"a", as.raw(0xff), "b\" \n")
  expect_identical(raw_paths(read_raw(latin1)), "a<ff>b")
})

test_that("names that differ only in how they are spelled out are one", {
  path <- local_bytes(plain, "\n\"", as.raw(0xff), "\" \n\"<ff>\" \n")
  expect_identical(by_path(prof_read(path)), c("<ff>" = 0.04))
})

test_that("logs without quotes are read", {
  expect_identical(paths_in(plain, "g f ", "f "), c("f > g", "f"))
})

test_that("appended runs have their own interval, settings and files", {
  x <- read_raw(local_log(c(
    with_lines, "#File 1: a.R", "1#2 \"f\" ", plain,
    "memory profiling: line profiling: sample.interval=100000",
    "#File 1: b.R", ":1:1:1:0:1#2 \"f\" "
  )))
  expect_identical(raw_paths(x), c("f@a.R:2", "f@b.R:2"))
  expect_equal(x$samples$time, c(0.02, 0.12))
  expect_identical(x$samples$small, c(NA, 8))
  expect_identical(x$info$runs, 1)
})

test_that("a stack that R cut short is marked, and a long whole one is not", {
  frames <- function(count) strrep(sprintf("\"%s\" ", strrep("n", 97L)), count)
  is_marked <- startsWith(
    paths_in(plain, frames(c(99L, 100L, 100L, 103L, 200L))), "<deep stack> > "
  )
  expect_identical(is_marked, c(FALSE, TRUE, TRUE, FALSE, FALSE))
})

test_that("damaged lines are skipped and counted, and the rest is kept", {
  between <- function(header, good, bad) {
    local_log(c(header, good, bad, good), parent.frame())
  }
  for (bad in c(
    "me\" \"f\" ", "\"g\" \"ma", "1#", "#File 1", "junk", ":1:2:3:4:\"f\" "
  )) {
    expect_skips(between(plain, "\"f\" ", bad), c("f", "f"), 1, 3L)
  }
  good <- ":1:2:3:4:\"f\" "
  for (bad in c(":0:13", "\"f\" ", paste0(good, good), "4:\"f\" ")) {
    expect_skips(between(with_memory, good, bad), c("f", "f"), 1, 3L)
  }
  expect_skips(local_log(c(plain, "junk", "more", "\"f\" ")), "f", 2, 2L)
  zeros <- local_bytes(plain, "\n\"f\" \n\"a", raw(9L), "\" \n\"g\" \n")
  expect_skips(zeros, c("f", "g"), 1, 3L)
})

test_that("a header that another process wrote mid-line is no function", {
  path <- local_log(c(plain, "\"f\" ", paste0("\"g\" ", plain), "\"f\" "))
  expect_skips(path, c("f", "f"), 1, 3L)
})

test_that("a last line with no end is dropped wherever it stops", {
  last <- ":1:2:3:4:1#2 \"g\" \"f\" "
  start <- paste0("memory profiling: ", with_lines, "\n:1:2:3:4:\"f\" \n")
  for (size in seq_len(nchar(last))) {
    expect_skips(local_bytes(start, substr(last, 1L, size)), "f", 1, 3L)
  }
})

test_that("a log as editors and Windows save it reads the same", {
  lines <- varied_log[-6L]
  expected <- content(read_raw(local_log(lines)))
  bom <- as.raw(c(0xef, 0xbb, 0xbf))
  text <- function(lines, end) paste0(lines, end, collapse = "")
  for (path in c(
    local_bytes(text(lines, "\r\n")),
    local_bytes(text(lines, "\r\r\n")),
    local_bytes(text(lines, "  \n")),
    local_bytes(bom, text(lines, "\n")),
    local_bytes("\n \n", text(lines, "\n\n"), "\t"),
    local_bytes(text(trimws(lines), "\n")),
    local_bytes(bom, text(lines[1:5], "\n"), bom, text(lines[-(1:5)], "\n"))
  )) {
    expect_identical(content(expect_silent(read_raw(path))), expected)
  }
})

test_that("a log with no samples is an empty profile", {
  for (path in c(local_log(with_memory), local_bytes(plain))) {
    x <- expect_silent(prof_read(path))
    expect_identical(as.data.frame(x)$total, 0)
    expect_identical(prof_info(x)$samples, 0L)
  }
})

test_that("a file that is no log gets an error that says why", {
  expect_refused <- function(path, why) {
    expect_error(prof_read(path), why, class = "proftree_error_not_a_log")
  }
  expect_refused(local_log(c("hello", "world")), "not an Rprof log")
  expect_refused(local_log("sample.interval=0"), "not an Rprof log")
  expect_refused(local_bytes(as.raw(0:255)), "not an Rprof log")
  expect_refused(local_bytes(""), "empty")
  expect_refused(local_bytes(plain, "\r\"f\" \r"), "CR alone")
  utf16 <- c(as.raw(c(0xff, 0xfe)), rbind(charToRaw(plain), raw(1L)))
  expect_refused(local_bytes(utf16), "UTF-16")
})

test_that("bad arguments and missing files get classed errors", {
  for (file in list(1, character(), NA_character_, NULL)) {
    expect_error(prof_read(file), class = "proftree_error_argument")
  }
  expect_error(prof_read(simplify = NA), class = "proftree_error_argument")
  for (file in c(tempfile(), tempdir(), "", "stdin")) {
    expect_error(prof_read(file), "no file", class = "proftree_error_file")
  }
  error <- tryCatch(prof_read("absent"), error = identity)
  expect_identical(conditionCall(error), quote(prof_read("absent")))
})

test_that("pieces of any size give the same result", {
  text <- paste0(c(varied_log, "\"cut", "\"f\" "), "\r\n", collapse = "")
  bytes <- charToRaw(text)
  in_pieces <- function(size) {
    reader <- .Call(C_reader_new)
    on.exit(.Call(C_reader_free, reader))
    for (piece in split(bytes, (seq_along(bytes) - 1L) %/% size)) {
      .Call(C_reader_feed, reader, piece)
    }
    list(.Call(C_reader_end, reader), .Call(C_reader_result, reader))
  }
  whole <- in_pieces(length(bytes))
  expect_identical(whole[[1L]][1:2], list(samples = 6, damaged = 1))
  for (size in c(1:20, 64L, 100L)) {
    expect_identical(in_pieces(size), whole)
  }
})

test_that("random logs come back as they were written", {
  withr::local_seed(1L)
  names <- c("f", "ff", "a b", "f\"f", "x[[\"f\"]]", strrep("long", 10:20))
  for (i in 1:10) {
    paths <- sample(random_paths(200L, sample(names, 3L), 30L), 3000L, TRUE)
    expect_identical(paths_in(plain, stack_lines(paths)), paths)
  }
})

test_that("a frame seen before is not taken for the start of a longer one", {
  expect_identical(
    paths_in(plain, "\"a\" \"f\" ", "\"a\" b\" \"f\" ", "\"a\" 1\" \"g\" "),
    c("f > a", "f > a\" b", "g > a\" 1")
  )
})

test_that("a log with more frames than are cached comes back too", {
  withr::local_seed(1L)
  names <- sample(sprintf("f%d", 1:40000), 120000L, TRUE)
  inner <- names[c(TRUE, FALSE)]
  outer <- names[c(FALSE, TRUE)]
  expect_identical(
    paths_in(plain, sprintf("\"%s\" \"%s\" ", inner, outer)),
    paste(outer, ">", inner)
  )
})

test_that("several logs are several runs", {
  first <- local_log(c(with_lines, "#File 1: a.R", "1#2 \"f\" "))
  second <- local_log(c(with_lines, "#File 1: b.R", "1#2 \"f\" ", "\"g\" "))
  x <- prof_read(c(first, local_log(plain), second))
  expect_identical(raw_paths(x), c("f@a.R:2", "f@b.R:2", "g"))
  expect_identical(x$samples$run, c(1L, 3L, 3L))
  expect_equal(by_path(x), c(f = 0.04, g = 0.02) / 3)
  damaged <- local_log(c(plain, "\"f\" ", "junk"))
  expect_warning(
    prof_read(c(first, damaged, damaged)),
    paste0("2 damaged lines; the first is line 3 of .*", basename(damaged))
  )
  expect_error(
    prof_read(c(first, local_log("\"f\" "))), class = "proftree_error_not_a_log"
  )
})

test_that("odd file names work", {
  skip_if_not(l10n_info()[["UTF-8"]])
  path <- file.path(withr::local_tempdir(), "caf\u00e9 100%s [1].out")
  writeLines(c(plain, "\"f\" "), path)
  expect_identical(as.data.frame(prof_read(path))$name, c(basename(path), "f"))
})

test_that("a folder's name need not be valid text", {
  skip_on_os(c("windows", "mac"))
  folder <- paste0(withr::local_tempdir(), "/caf\xe9")
  dir.create(folder)
  path <- prof_write(profile_of(f = 1), paste0(folder, "/a.out"))
  expect_identical(by_path(prof_read(path)), c(f = 1))
})

test_that("input past a limit is refused, and input at it is read", {
  deep <- function(depth) local_log(c(plain, strrep("\"f\" ", depth)), env)
  env <- environment()
  expect_identical(as.data.frame(prof_read(deep(1e5)))$recursion[[2L]], 100000L)
  limit <- "proftree_error_limit"
  expect_error(prof_read(deep(1e5 + 1)), "100,000 frames", class = limit)
  long <- local_log(c(plain, strrep("x", 8 * 2^20 + 1)))
  expect_error(prof_read(long), "8,388,608 bytes", class = limit)
  skip_on_cran()
  names <- do.call(paste0, expand.grid(rep(list(letters), 4L)))
  lines <- vapply(split(names, 1:8), paste, "", collapse = " ")
  many <- vapply(1:5, function(i) gsub(" ", paste0(i, " "), lines), lines)
  expect_error(prof_read(local_log(c(plain, many))), "2,000,000", class = limit)
})

test_that("what Rprof() writes here is read", {
  skip_if_not(capabilities("Rprof"))
  path <- withr::local_tempfile()
  busy <- function() {
    while (file.size(path) < 200 && proc.time()[[3L]] < limit) sum(runif(1e4))
  }
  limit <- proc.time()[[3L]] + 0.3
  utils::Rprof(path, interval = 0.01, memory.profiling = TRUE)
  busy()
  utils::Rprof(NULL)
  x <- expect_silent(prof_read(path))
  expect_identical(prof_info(x)$samples, length(readLines(path)) - 1L)
})

test_that("every published log is read, sample for sample", {
  logs <- published_logs()
  skipped <- c("aprof-cut.out" = 1, "treemap-damaged.out" = 1)
  for (name in setdiff(names(logs), "treemap-damaged.out")) {
    x <- suppressWarnings(read_raw(logs[[name]]))
    expect_identical(x$info$skipped, sum(skipped[names(skipped) == name]))
    lines <- readLines(logs[[name]], warn = FALSE)
    lines <- lines[!grepl("sample.interval=|^#File|^$", lines)]
    lines <- utils::head(lines, length(lines) - x$info$skipped)
    stacks <- lapply(regmatches(lines, gregexpr("\"[^\"]+\"", lines)), rev)
    expected <- gsub("\"", "", vapply(stacks, paste, "", collapse = " > "))
    x$frames$line[] <- NA
    found <- sub("^(<deep stack> > )?( > )?", "", raw_paths(x))
    expect_identical(found, expected)
    expect_adds_up(x)
  }
  expect_adds_up(suppressWarnings(prof_read(logs[["treemap-damaged.out"]])))
})
