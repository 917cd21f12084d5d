for (dispatcher in c(TRUE, FALSE)) {
  kind <- if (dispatcher) "with dispatcher" else "without dispatcher"

  test_that(paste("daemons' time is right", kind), {
    skip_without_own_sampler()
    local_daemons(dispatcher = dispatcher)
    x <- prof_tree(
      seconds <- mirai::mirai_map(c(0.2, 0.4), timed_task)[],
      workers = "mirai", times = 1
    )
    expect_true_work(x, seconds)
    expect_true(all(c("work", "<idle>") %in% task_names(x)))
    expect_identical(prof_workers(x)$worker, c("daemon 1", "daemon 2"))
    expect_identical(daemons_profiling(), c(FALSE, FALSE))
  })

  test_that(paste("a daemon that dies is named", kind), {
    skip_on_os("windows")
    local_daemons(dispatcher = dispatcher)
    expect_warning(
      x <- prof_tree(workers = "mirai", times = 1, {
        mirai::mirai(end(), end = end_process, .timeout = 2000)[]
        Sys.sleep(0.2)
      }),
      "daemon . \\(pid [0-9]+\\): it died", class = "proftree_warning_workers"
    )
    expect_identical(nrow(prof_workers(x)), 1L)
    expect_false(any(daemons_profiling()))
  })

  test_that(paste("tasks outlive an error in the code", kind), {
    local_daemons(dispatcher = dispatcher)
    expect_error(
      prof_tree(workers = "mirai", times = 1, {
        pending <- mirai::mirai_map(c(0.6, 0.6), timed_task)
        Sys.sleep(0.4)
        stop("midway")
      }),
      "midway"
    )
    expect_identical(nrow(prof_workers(prof_last())), 2L)
    expect_true(all(unlist(pending[]) >= 0.6))
    expect_identical(daemons_profiling(), c(FALSE, FALSE))
  })

  test_that(paste("a busy daemon is not waited for", kind), {
    local_daemons(dispatcher = dispatcher)
    gate <- withr::local_tempfile()
    expect_warning(
      x <- prof_tree(workers = "mirai", times = 1, {
        pending <- mirai::mirai(gate = gate, {
          while (!file.exists(gate)) Sys.sleep(0.05)
          "done"
        })
      }),
      "daemon . .*busy", class = "proftree_warning_workers"
    )
    expect_identical(nrow(prof_workers(x)), 1L)
    file.create(gate)
    expect_identical(pending[], "done")
    expect_identical(daemons_profiling(), c(FALSE, FALSE))
  })
}

test_that("a daemon that everywhere() misses is asked again", {
  local_daemons(dispatcher = FALSE)
  everywhere <- mirai::everywhere
  last <- NULL
  misses_at_first <- function(.expr, ...) {
    is_repeat <- identical(substitute(.expr), last)
    last <<- substitute(.expr)
    if (is_repeat) {
      do.call(everywhere, list(last))
    } else {
      list(do.call(mirai::mirai, list(last)))
    }
  }
  utils::assignInNamespace("everywhere", misses_at_first, "mirai")
  withr::defer(utils::assignInNamespace("everywhere", everywhere, "mirai"))
  x <- expect_no_warning(
    prof_tree(Sys.sleep(0.1), workers = "mirai", times = 1)
  )
  expect_identical(prof_workers(x)$worker, c("daemon 1", "daemon 2"))
})

test_that("daemons draw the same random numbers when profiled", {
  draw <- function() mirai::mirai_map(1:4, stats::runif)[]
  local_daemons(seed = 1L)
  plain <- list(draw(), draw())
  local_daemons(seed = 1L)
  prof_tree(during <- draw(), workers = "mirai", times = 1)
  expect_identical(list(during, draw()), plain)
})

test_that("daemons that are set too late are explained", {
  local_daemons()
  mirai::daemons(0)
  expect_warning(
    prof_tree(NULL, workers = "mirai", times = 1),
    "No daemons", class = "proftree_warning_workers"
  )
  expect_warning(
    prof_tree(mirai::daemons(1), workers = "mirai", times = 1),
    "set the daemons", class = "proftree_warning_workers"
  )
})

test_that("mirai's own kind of cluster is profiled", {
  skip_if_not_installed("mirai", "2.5.0")
  skip_if(getRversion() < "4.4.0")
  local_worker_library()
  cl <- mirai::make_cluster(2L)
  withr::defer(mirai::stop_cluster(cl))
  x <- prof_tree(
    parallel::parLapply(cl, c(0.2, 0.2), timed_task), workers = cl, times = 1
  )
  expect_identical(nrow(prof_workers(x)), 2L)
  expect_gt(measure_of(x, "work"), 0)
})

test_that("a daemon that outlives its host stops sampling", {
  skip_if_not_installed("mirai", "2.5.0")
  local_worker_library()
  url <- mirai::local_url()
  connect <- function() {
    mirai::daemons(url = url, dispatcher = FALSE)
  }
  connect()
  withr::defer(reset_daemons(NULL))
  mirai::launch_local(1L, autoexit = FALSE, idletime = 60000L)
  first <- mirai::mirai(Sys.getpid(), .timeout = 60000)[]
  withr::defer(tools::pskill(first))
  expect_warning(
    prof_tree(mirai::daemons(0), workers = "mirai", times = 1),
    class = "proftree_warning_workers"
  )
  connect()
  state <- mirai::mirai(is_profiling = is_profiling, .timeout = 60000, {
    gc()
    c(Sys.getpid(), is_profiling())
  })
  expect_identical(state[], c(first, 0L))
})

# The tests' own variables are garbage only now.
if (isNamespaceLoaded("mirai")) reset_daemons()
