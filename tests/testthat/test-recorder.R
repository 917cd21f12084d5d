# What a recording could leave behind.
process_state <- function() {
  status <- if (file.exists("/proc/self/status")) readLines("/proc/self/status")
  list(
    descriptors = list.files("/proc/self/fd"),
    threads = grep("^Threads", status, value = TRUE),
    signals = grep("^Sig(Blk|Ign|Cgt)", status, value = TRUE),
    files = list.files(tempdir(), "^proftree"),
    timer = .Call(C_rprof_state)$armed,
    torture = gctorture(FALSE),
    jit = compiler::enableJIT(-1L),
    sinks = c(sink.number(), sink.number("message")),
    connections = getAllConnections(),
    recorder = session$recorder
  )
}

expect_leaves_nothing <- function(code) {
  prof_tree(NULL, times = 1)
  gc()
  before <- process_state()
  force(code)
  expect_identical(process_state(), before)
}

test_samplers("an error reaches the caller, and leaves a partial profile", {
  failure <- errorCondition("x", class = "mine")
  fail <- function() stop(failure)
  calls <- NULL
  expect_leaves_nothing(caught <- tryCatch(
    withCallingHandlers(
      prof_tree({
        spin(0.1)
        fail()
      }),
      error = function(condition) calls <<- sys.calls()
    ),
    error = identity
  ))
  expect_identical(caught, failure)
  expect_true("fail" %in% call_names(calls))
  expect_identical(prof_info(prof_last())$status, "error")
  expect_about(prof_info(prof_last())$wall, 0.1, 0, 3)
  expect_error(prof_tree(no_such), "no_such")
  handlers <- function() stop("not progressr's")
  expect_error(prof_tree(handlers()), "progressr")
  expect_identical(prof_info(prof_last())$status, "error")
})

test_samplers("an error in a repeat or under torture leaves nothing", {
  count <- new.env()
  count$runs <- 0
  expect_leaves_nothing(suppressMessages(expect_error(
    prof_tree(if ((count$runs <- count$runs + 1) == 4) stop("fourth")), "fourth"
  )))
  expect_identical(prof_info(prof_last())$runs, 3)
  skip_on_cran()
  output <- run_in_new_r({
    one <- callCC(function(leave) prof_tree(leave(1), gc = "torture"))
    cat(gctorture(FALSE), compiler::enableJIT(-1L))
  })
  expect_identical(output, "FALSE 3")
})

test_samplers("a jump to a handler leaves nothing", {
  expect_leaves_nothing(
    caught <- tryCatch(prof_tree(warning("w")), warning = conditionMessage)
  )
  expect_identical(caught, "w")
  expect_identical(prof_info(prof_last())$status, "stopped")
  early <- function() {
    prof_tree(for (i in 1:3) return("left"))
    "stayed"
  }
  expect_leaves_nothing(expect_identical(early(), "left"))
})

test_samplers("one interrupt ends all repeats, and keeps their samples", {
  skip_on_os("windows")
  count <- new.env()
  count$runs <- 0
  step <- function() {
    spin(0.02)
    if ((count$runs <- count$runs + 1) == 6) {
      system(sprintf("(sleep 0.1; kill -INT %d) &", Sys.getpid()))
      Sys.sleep(20)
    }
  }
  expect_leaves_nothing(
    result <- tryCatch(prof_tree(step(), target.time = 30), interrupt = class)
  )
  expect_identical(result[[1L]], "interrupt")
  expect_identical(count$runs, 6)
  expect_identical(prof_info(prof_last())$status, "interrupted")
  expect_gt(measure_of(prof_last(), "spin"), 0.002)
})

test_that("an interrupt during a wait stays on R's thread", {
  skip_without_own_sampler()
  skip_on_cran()
  output <- run_in_new_r(quoted = TRUE, bquote({
    dyn.load(.(load_workload("blocking.c")))
    invisible(.C("start_idle_thread"))
    caught <- replicate(300L, tryCatch(
      prof_tree(interval = 1e-4, times = 1, {
        .C("interrupt_after", runif(1L, 0.001, 0.004))
        repeat Sys.sleep(2e-4)
      }),
      interrupt = function(condition) TRUE
    ))
    cat(sum(caught))
  }))
  expect_identical(output, "300")
})

test_samplers("nested profiling is refused by name", {
  expect_leaves_nothing(
    expect_error(prof_tree(prof_tree(1)), class = "proftree_error_busy")
  )
  x <- prof_tree(times = 1, {
    try(prof_start(), silent = TRUE)
    spin(0.1)
  })
  expect_gt(measure_of(x, "spin"), 0.01)
})

test_samplers("Rprof() in the code is reported, and its profile left alone", {
  log <- withr::local_tempfile()
  expect_leaves_nothing({
    expect_warning(
      x <- prof_tree({
        spin(0.05)
        Rprof(log, interval = 0.01)
        spin(0.15)
      }),
      "called Rprof",
      class = "proftree_warning_not_sampled"
    )
    after <- function() spin(0.2)
    after()
    Rprof(NULL)
  })
  expect_about(prof_info(x)$wall, 0.2, 0)
  expect_gt(measure_of(x, "<not sampled>"), 0.01)
  expect_gt(measure_of(prof_read(log), "after"), 0)
})

test_samplers("a profile that the user started is not ended silently", {
  skip_on_os("windows")
  log <- withr::local_tempfile()
  withr::defer(Rprof(NULL))
  Rprof(log, interval = 0.01)
  expect_error(prof_tree(stop("ran")), class = "proftree_error_busy")
  spin(0.2)
  Rprof(NULL)
  expect_gt(measure_of(prof_read(log), "spin"), 0)

  skip_if_not(has_rprof_events())
  output <- run_in_new_r({
    Rprof(tempfile(), event = "elapsed")
    cat(tryCatch(prof_tree(1), condition = function(c) class(c)[[1L]]))
  })
  expect_identical(output, "proftree_warning_rprof_ended")
})

test_samplers("forks leave the parent's profile whole", {
  skip_on_os("windows")
  # parallel keeps a handler for SIGCHLD after its first fork.
  parallel::mccollect(parallel::mcparallel(1))
  expect_leaves_nothing(x <- prof_tree(workers = FALSE, times = 1, {
    spin(0.1)
    result <- parallel::mclapply(1:2, mc.cores = 2, function(i) {
      own <- tryCatch(prof_tree(spin(0.02), times = 1), error = identity)
      c(length(numeric(1e6)), class(own)[[1L]])
    })
  }))
  own <- if (has_own_sampler()) "prof_tree" else "proftree_error_busy"
  expect_identical(result, rep(list(c("1000000", own)), 2L))
  expect_gt(measure_of(x, "spin"), 0.01)
  expect_lt(prof_info(x)$alloc, 15e6)
  expect_false("<workers>" %in% as.data.frame(x)$name)
})

test_samplers("R outlives an unload, a late child and a quit", {
  skip_on_cran()
  output <- run_in_new_r({
    prof_start()
    unloadNamespace("proftree")
    gc()
    spin(0.05)
    proftree::prof_tree(times = 1, unloadNamespace("proftree"))
    if (.Platform$OS.type == "unix") {
      proftree::prof_tree(times = 1, job <- parallel::mcparallel(spin(0.2)))
      parallel::mccollect(job)
    }
    gc()
    cat("alive\n")
    proftree::prof_tree(quit("no"), interval = 1e-4)
  })
  expect_null(attr(output, "status"))
  expect_identical(utils::tail(output, 1L), "alive")
})

test_that("our sampler needs no temporary folder", {
  skip_without_own_sampler()
  skip_on_cran()
  output <- run_in_new_r({
    unlink(tempdir(), recursive = TRUE)
    file.create(tempdir())
    cat("spin" %in% prof_functions(prof_tree(spin(0.05), times = 1))$name, "")
    cat(file.remove(tempdir()))
  })
  expect_identical(utils::tail(output, 1L), "TRUE TRUE")
})

test_that("R's timer notices a log that had no room", {
  skip_if_not(file.exists("/dev/full"))
  log <- local_log(c("sample.interval=5000", "\"f\" "))
  expect_false(read_timer_log(log)$is_cut)
  full <- withr::local_tempfile()
  file.symlink("/dev/full", full)
  result <- read_timer_log(full)
  expect_true(result$is_cut)
  expect_length(result$profile$samples$stack, 0L)
})
