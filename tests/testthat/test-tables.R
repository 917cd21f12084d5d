# Two runs, with both clocks and a row that only records an allocation.
recorded_profile <- function() {
  x <- profile_from(c("f > sleep", "f > g", "f > g > <GC>", "f > g", "f"))
  x$samples$stack[[5L]] <- 0L
  x$samples$duration <- c(4, 2, 1, 0, 1)
  x$samples$time <- cumsum(x$samples$duration)
  x$samples$cpu <- c(0, 2, 1, 0, 1)
  x$samples$alloc <- c(0, 10, 0, 90, 0)
  x$samples$run <- c(1L, 1L, 2L, 2L, 2L)
  x$info$runs <- 2
  x
}

test_that("measures are per run, and include callees", {
  tree <- as.data.frame(recorded_profile())
  expect_identical(tree$name[-1L], c("f", "sleep", "g", "<GC>"))
  expect_identical(tree$samples, c(4L, 3L, 1L, 2L, 1L))
  expect_identical(tree$total, c(4, 3.5, 2, 1.5, 0.5))
  expect_identical(tree$self, c(0.5, 0, 2, 1, 0.5))
  expect_identical(tree$cpu, c(2, 1.5, 0, 1.5, 0.5))
  expect_identical(tree$wait, c(2, 2, 2, 0, 0))
  expect_identical(tree$gc, c(0.5, 0.5, 0, 0.5, 0.5))
  expect_identical(tree$alloc, c(50, 50, 0, 50, 0))
  on_cpu <- update(recorded_profile(), real.time = FALSE)
  expect_identical(
    by_path(on_cpu),
    c(f = 1.5, "f > g" = 1.5, "f > g > <GC>" = 0.5, "f > sleep" = 0)
  )
})

test_that("what was not recorded is NA", {
  x <- prof_read(local_log(c("sample.interval=20000", "\"f\" ")))
  absent <- c("cpu", "wait", "gc", "alloc", "release", "dups")
  for (table in list(as.data.frame(x), prof_functions(x), prof_calls(x))) {
    expect_identical(unique(unlist(table[absent])), NA_real_)
  }
  expect_true(all(is.na(prof_info(x)[c("cpu", "wait", "gc", "peak")])))
  expect_true(all(is.na(prof_samples(x)[c("waiting", "pid", "small")])))
})

test_that("an empty profile gives the same columns, with no rows", {
  empty <- prof_read(local_log("sample.interval=20000"))
  for (table in list(prof_functions, prof_calls, prof_samples)) {
    expect_identical(
      as.list(table(empty)), as.list(table(profile_of(f = 1))[0L, ])
    )
  }
  expect_identical(prof_info(empty)$interval, NA_real_)
})

test_that("functions and calls count once in a sample", {
  withr::local_seed(1L)
  for (i in 1:20) {
    paths <- random_paths(50L)
    stacks <- split_paths(paths)
    x <- update(profile_from(paths), collapse.recursion = i %% 2L == 0L)
    functions <- prof_functions(x)
    figure <- function(column) {
      by_name(stats::setNames(functions[[column]], functions$name))
    }
    expect_identical(figure("total"), count_holders(stacks))
    expect_identical(
      figure("self")[figure("self") > 0],
      count_holders(lapply(stacks, utils::tail, 1L))
    )
    expect_false(is.unsorted(-functions$self))
    calls <- prof_calls(x)
    pairs <- lapply(stacks, function(names) {
      paste(c("<top level>", utils::head(names, -1L)), names)
    })
    expect_identical(
      by_name(stats::setNames(calls$total, paste(calls$caller, calls$callee))),
      count_holders(pairs)
    )
  }
})

test_that("time outside any function has a row of its own", {
  functions <- prof_functions(recorded_profile())
  expect_identical(functions$total[functions$name == "<top level>"], 0.5)
  expect_identical(sum(functions$self), 4)
  expect_identical(prof_functions(profile_of(f = 1))$name, "f")
})

test_that("samples are in time order, and not per run", {
  x <- recorded_profile()
  samples <- prof_samples(x)
  expect_identical(samples$duration, c(4, 2, 1, 1))
  expect_identical(samples$stack, c("f > sleep", "f > g", "f > g > <GC>", ""))
  expect_identical(samples$id, c(3L, 4L, 5L, 1L))
  workers <- profile_with_workers(c("f", "f"), "w")
  workers$samples$time <- c(1, 2, 1.5)
  expect_identical(prof_samples(workers)$pid, c(1L, 2L, 1L))
})

test_that("prof_info() agrees with the root", {
  info <- prof_info(recorded_profile())
  expected <- list(
    runs = 2, wall = 4, cpu = 2, wait = 2, gc = 0.5, samples = 4L, interval = 2
  )
  expect_identical(as.list(info[names(expected)]), expected)
  log <- c("memory profiling: sample.interval=1", ":1:2:56:0:", ":1:1:56:0:")
  expect_identical(prof_info(prof_read(local_log(log)))$peak, 80)
})

test_that("native frames are marked, and can be hidden", {
  x <- profile_of("f > eval > sqrt" = 1)
  x$functions$library[x$functions$name != "f"] <- "libm.so"
  expect_identical(as.data.frame(x)$native, c(FALSE, FALSE, TRUE, TRUE))
  expect_identical(prof_functions(x)$library[[1L]], "libm.so")
  expect_identical(sum(prof_calls(x)$caller.native), 1L)
  expect_identical(by_path(update(x, native = FALSE), "self"), c(f = 1))
})

test_that("an edited object gives a classed error or a result", {
  x <- read_logs(local_log(c(
    "memory profiling: line profiling: sample.interval=1000", "#File 1: a.R",
    ":1:2:3:4:\"g\" 1#2 \"f\" 1#3 ", ":1:2:3:4:1#2 \"f\" 1#3 "
  )))$profile
  uses <- list(
    as.data.frame, prof_functions, prof_calls, prof_samples, prof_info,
    function(x) as.data.frame(prof_invert(x)), function(x) c(x, x),
    function(x) prof_focus(x, "f"), function(x) prof_focus(x, line = 2),
    function(x) prof_filter(x, "g", time = c(0, 1), run = 1),
    format, prof_lines, viewer_data, function(x) prof_diff(x, x),
    function(x) summary_rprof(x, memory = "both", lines = "both"),
    function(x) summary_rprof(x, memory = "stats")
  )
  first_to <- function(value) {
    function(old) if (is.numeric(old)) replace(old, 1L, value) else old
  }
  edits <- list(
    function(old) NULL, function(old) "a", function(old) list(old),
    function(old) old[-1L], function(old) c(old, old), rev,
    function(old) replace(old, 1L, NA), first_to(0L), first_to(-1L),
    first_to(.Machine$integer.max), first_to(Inf),
    function(old) if (is.atomic(old)) factor(old),
    function(old) if (!is.null(old)) matrix(old),
    function(old) if (is.character(old)) replace(old, 1L, "\xff") else old
  )
  fields <- c(as.list(names(x)), unlist(recursive = FALSE, lapply(
    names(x), function(table) lapply(names(x[[table]]), function(n) c(table, n))
  )))
  escaped <- character()
  for (field in fields) {
    for (i in seq_along(edits)) {
      edited <- x
      edited[[field]] <- edits[[i]](x[[field]])
      for (use in uses) {
        note <- function(e) {
          escaped <<- c(escaped, paste(toString(field), i, conditionMessage(e)))
        }
        tryCatch(use(edited), proftree_error = c, message = c, condition = note)
      }
    }
  }
  expect_identical(unique(escaped), character())
})

test_that("ids that point nowhere are refused", {
  x <- profile_of("f > g" = 1)
  for (field in list(
    c("stacks", "parent"), c("stacks", "frame"), c("frames", "fun"),
    c("frames", "file"), c("samples", "stack")
  )) {
    for (id in c(-1L, 3L)) {
      edited <- x
      edited[[field]][[1L]] <- id
      expect_error(as.data.frame(edited), class = "proftree_error_malformed")
    }
  }
})

test_that("other objects and newer profiles are refused", {
  expect_error(prof_functions(list()), class = "proftree_error_argument")
  x <- profile_of(f = 1)
  expect_identical(unserialize(serialize(x, NULL)), x)
  x$version <- x$version + 1L
  expect_error(prof_info(x), "newer", class = "proftree_error_version")
})

test_that("workers have rows of their own in the flat tables", {
  x <- profile_with_workers(c("f > g", "f"), c("f > g", "f > g", "f > g"))
  functions <- prof_functions(x)
  expect_identical(functions$total[functions$name == "f"], c(2, 3))
  expect_identical(functions$worker[functions$name == "f"], c(FALSE, TRUE))
  expect_identical(sum(functions$self[!functions$worker]), prof_info(x)$wall)
  calls <- prof_calls(x)
  expect_identical(calls$total[calls$callee == "g"], c(1, 3))
  expect_false("worker" %in% names(prof_functions(profile_of(f = 1))))
  lines <- prof_lines(readRDS(test_path("fixtures", "profile-version-1.rds")))
  expect_identical(lines$worker[lines$line == 2L], c(FALSE, TRUE))
})
