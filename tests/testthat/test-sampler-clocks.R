test_samplers("the root equals the measured clock", {
  elapsed <- NULL
  x <- prof_tree(times = 1, {
    start <- Sys.time()
    Sys.sleep(0.2)
    spin(0.1)
    elapsed <- as.numeric(Sys.time() - start, units = "secs")
  })
  expect_about(as.data.frame(x)$total[[1L]], elapsed, 0.001, 0.1)
  expect_equal(as.data.frame(x)$total[[1L]], prof_info(x)$wall)
  expect_adds_up(x)
})

test_samplers("a wait is never spread over other code", {
  x <- prof_tree(times = 1, {
    Sys.sleep(0.3)
    spin(0.1)
  })
  waited <- measure_of(x, "Sys.sleep") + measure_of(x, "<waiting>")
  expect_about(waited, 0.3, 0.15)
  expect_lt(measure_of(x, "spin"), 0.2)
  expect_gt(measure_of(x, "spin"), 0.01)
})

test_samplers("CPU time leaves waiting out", {
  skip_on_os("windows")
  x <- prof_tree(real.time = FALSE, times = 1, {
    Sys.sleep(0.3)
    spin(0.1)
  })
  expect_lt(as.data.frame(x)$total[[1L]], 0.2)
  expect_gt(measure_of(x, "spin"), 0.01)
  expect_about(measure_of(update(x, real.time = TRUE), "<waiting>"), 0.3, 0.1)
})

test_that("one run has both clocks", {
  skip_without_own_sampler()
  x <- prof_tree(times = 1, {
    Sys.sleep(0.3)
    spin(0.1)
  })
  expect_about(measure_of(x, "Sys.sleep", "wait"), 0.3, 0.1)
  expect_lt(measure_of(x, "Sys.sleep", "cpu"), 0.01)
  tree <- as.data.frame(x)
  expect_equal(tree$cpu + tree$wait, tree$total)
  on_cpu <- as.data.frame(update(x, real.time = FALSE))
  expect_equal(on_cpu$total[[1L]], tree$cpu[[1L]])
  samples <- prof_samples(x)
  expect_gt(mean(samples$waiting[samples$stack == "Sys.sleep"]), 0.95)
})

test_that("each of several waits goes to its own call path", {
  skip_without_own_sampler()
  p <- function(seconds) Sys.sleep(seconds)
  q <- function(seconds) Sys.sleep(seconds)
  a <- function(x, y) {
    p(x)
    q(y)
  }
  b <- function() a(0.1, 0.4)
  totals <- by_path(prof_tree(times = 1, {
    a(0.4, 0.1)
    b()
  }))
  expected <- c(
    "a > p" = 0.4, "a > q" = 0.1, "b > a > p" = 0.1, "b > a > q" = 0.4
  )
  for (path in names(expected)) {
    expect_about(totals[[path]], expected[[path]], 0.2, 0.4)
  }
})

expect_waits_in <- function(x, name) {
  expect_about(measure_of(x, name, "wait"), 0.3, 0.2, 5)
}

test_that("waits on other processes go to the call that waited", {
  skip_without_own_sampler()
  expect_waits_in(prof_tree(system("sleep 0.3"), times = 1), "system")
  slow <- pipe("sleep 0.3; echo done", "r")
  withr::defer(close(slow))
  expect_waits_in(prof_tree(readLines(slow), times = 1), "readLines")
})

# Serves one request on a loopback port, slowly, and returns the port.
local_slow_server <- function(env = parent.frame()) {
  for (port in 20000L + (Sys.getpid() + 0:50) %% 10000L) {
    server <- try(suppressWarnings(serverSocket(port)), silent = TRUE)
    if (!inherits(server, "try-error")) break
  }
  job <- parallel::mcparallel({
    client <- socketAccept(server, blocking = TRUE, open = "r+", timeout = 20)
    while (nzchar(readLines(client, 1L))) NULL
    Sys.sleep(0.3)
    cat("HTTP/1.0 200 OK\r\nContent-Length: 3\r\n\r\nok\n", file = client)
    close(client)
  })
  close(server)
  withr::defer(parallel::mccollect(job), envir = env)
  port
}

test_that("waits on a socket and a download go to the call that waited", {
  skip_without_own_sampler()
  skip_on_cran()
  socket <- socketConnection("127.0.0.1", local_slow_server(), blocking = TRUE)
  withr::defer(close(socket))
  writeLines("", socket)
  expect_waits_in(prof_tree(readLines(socket), times = 1), "readLines")

  withr::local_envvar(no_proxy = "127.0.0.1")
  url <- sprintf("http://127.0.0.1:%d/", local_slow_server())
  path <- withr::local_tempfile()
  x <- prof_tree(download.file(url, path, quiet = TRUE), times = 1)
  expect_waits_in(x, "download.file")
  expect_identical(readLines(path), "ok")
})

test_that("a wait on a locked database goes to the call that waited", {
  skip_without_own_sampler()
  skip_if_not_installed("RSQLite")
  path <- withr::local_tempfile()
  connect <- function() RSQLite::dbConnect(RSQLite::SQLite(), path)
  holder <- withr::local_db_connection(connect())
  waiter <- withr::local_db_connection(connect())
  RSQLite::dbExecute(waiter, "PRAGMA busy_timeout = 300")
  RSQLite::dbExecute(holder, "BEGIN EXCLUSIVE")
  write_row <- function() RSQLite::dbExecute(waiter, "CREATE TABLE t (a)")
  x <- prof_tree(try(write_row(), silent = TRUE), times = 1)
  expect_waits_in(x, "write_row")
})

test_that("a sleeper that alternates with work gets little CPU time", {
  skip_without_own_sampler()
  load_workload("blocking.c")
  work <- function() .C("work_for", 3e-4, PACKAGE = "blocking")
  doze <- function() .C("sleep_for", 3e-4, PACKAGE = "blocking")
  x <- prof_tree(times = 1, for (i in 1:1500) {
    work()
    doze()
  })
  expect_lt(measure_of(x, "doze", "cpu") / prof_info(x)$cpu, 0.25)
})

test_samplers("other threads' and children's CPU stays out of the tree", {
  load_workload("blocking.c")
  x <- prof_tree(
    .C("work_in_other_thread", 0.3, PACKAGE = "blocking"), times = 1
  )
  expect_gt(prof_info(x)$thread.cpu, 0.03)
  expect_lt(prof_info(x)$cpu, 0.03)
  x <- prof_tree(system("head -c 300000000 /dev/zero | cksum", TRUE), times = 1)
  expect_gt(prof_info(x)$child.cpu, 0.01)
  expect_lt(prof_info(x)$cpu, prof_info(x)$child.cpu)
})

test_that("the interval is honoured, with jitter", {
  skip_without_own_sampler()
  x <- prof_tree(spin(0.3), interval = 1e-4, times = 1)
  expect_about(prof_info(x)$interval, 1e-4, 0.1, 8)
  x <- prof_tree(spin(0.4), interval = 0.005, times = 1)
  expect_about(prof_info(x)$interval, 0.005, 0.2, 1)
  expect_gt(stats::sd(prof_samples(x)$duration), 0.0007)
})

test_that("the default interval grows as a recording does", {
  skip_without_own_sampler()
  skip_on_cran()
  # Every sample has a new stack of 9 kB, so the first 16 MB go quickly.
  name <- function(i) paste0(strrep("f", 440), i)
  enter <- function(i, depth) {
    if (depth == 0) {
      return(spin(0.001))
    }
    assign(name(i), enter)
    do.call(name(i), list(i, depth - 1))
  }
  x <- prof_tree(for (i in 1:4000) enter(i, 15), times = 1)
  duration <- prof_samples(x)$duration
  expect_lt(stats::median(utils::head(duration, 300L)), 0.0015)
  expect_gt(stats::median(utils::tail(duration, 300L)), 0.0015)
})

test_samplers("time in a stack too deep to write is kept and marked", {
  a_function_with_a_long_name <- function(n) {
    if (n == 0) spin(0.15) else a_function_with_a_long_name(n - 1)
  }
  a_function_with_a_long_name <- compiler::cmpfun(a_function_with_a_long_name)
  start <- function() a_function_with_a_long_name(400)
  x <- prof_tree(target.time = 0.6, {
    start()
    spin(0.05)
  })
  expect_about(prof_info(x)$wall, 0.2, 0.01)
  seen <- prof_info(x)$wall - measure_of(x, "<waiting>")
  expect_about(measure_of(x, "<deep stack>") / seen, 0.75, 0.3, 0.3)
  expect_adds_up(x)
})

test_that("a stack too deep to write keeps its callers and its inner frames", {
  skip_without_own_sampler()
  skip_if_not(capabilities("profmem"))
  a_function_with_a_long_name <- compiler::cmpfun(function(n) {
    if (n == 0) busy() else a_function_with_a_long_name(n - 1)
  })
  busy <- function() {
    gc(full = FALSE)
    spin(0.1)
  }
  left <- function() a_function_with_a_long_name(400)
  right <- function() a_function_with_a_long_name(400)
  # In a run whose callers stay unknown, the time is under the root.
  totals <- by_path(prof_tree(times = 8, {
    left()
    spin(0.02)
    right()
  }))
  inner <- "<deep stack> > a_function_with_a_long_name > busy > spin"
  expect_about(totals[[paste("left >", inner)]], 0.1, 0.9, 0.5)
  expect_about(totals[[paste("right >", inner)]], 0.1, 0.9, 0.5)
})
