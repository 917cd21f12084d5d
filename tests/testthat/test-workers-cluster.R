# Sends a call and leaves its reply unread, as an interrupted parLapply() does.
send_only <- function(node, fun, ...) {
  asNamespace("parallel")$sendCall(node, fun, list(...))
}

test_that("a cluster's time is right, and shows its imbalance", {
  skip_without_own_sampler()
  cl <- local_cluster()
  x <- prof_tree(
    seconds <- parallel::parLapply(cl, c(0.15, 0.6), timed_task),
    workers = cl, times = 1
  )
  expect_true_work(x, seconds)
  expect_true(all(c("FUN", "<idle>") %in% task_names(x)))
  table <- prof_workers(x)
  expect_identical(table$worker, c("worker 1", "worker 2"))
  expect_identical(table$pid, unlist(parallel::clusterCall(cl, Sys.getpid)))
  expect_gt(table$idle[[1L]], table$idle[[2L]])
  expect_equal(
    table$busy + table$idle + table$transfer, rep(prof_info(x)$wall, 2L),
    tolerance = 0.01
  )
  expect_in_step(cl)
})

test_samplers("a cluster's time is per run, apart from the warm-up", {
  cl <- local_cluster()
  x <- prof_tree(
    parallel::clusterCall(cl, timed_task, 0.1), workers = cl, target.time = 2
  )
  expect_lanes_in_order(x)
  expect_gt(measure_of(x, "work"), 0)
  expect_lte(measure_of(x, "work"), 2.01 * prof_info(x)$wall)
  for (part in Filter(Negate(is.null), list(x, x$first))) {
    wall <- prof_info(part)$wall
    expect_about(measure_of(part, "<workers>"), 2 * wall, 0.1, 0.1)
  }
})

test_that("interleaved versions each get their own workers' time", {
  skip_without_own_sampler()
  cl <- local_cluster()
  x <- prof_compare(
    sleep = parallel::clusterCall(cl, Sys.sleep, 0.05),
    work = parallel::clusterCall(cl, timed_task, 0.05),
    workers = cl, times = 6
  )$profiles
  # On a busy machine the workers' clocks are known only to some milliseconds.
  expect_lt(measure_of(x$sleep, "work"), 0.02)
  expect_about(measure_of(x$work, "work"), 0.1)
  lapply(x, expect_lanes_in_order)
})

test_that("a node's own forks are followed", {
  skip_without_own_sampler()
  cl <- local_cluster()[1L]
  x <- prof_tree(workers = cl, times = 1, {
    seconds <- parallel::clusterCall(
      cl, parallel::mclapply, c(0.2, 0.2), timed_task, mc.cores = 2
    )
  })
  expect_true_work(x, seconds)
  expect_identical(
    prof_workers(x)$worker, paste0("worker 1", c("", " fork 1", " fork 2"))
  )
})

test_that("a node's clock may be far from ours", {
  skip_without_own_sampler()
  cl <- local_cluster()
  parallel::clusterEvalQ(cl[2], local({
    now <- asNamespace("proftree")$now
    utils::assignInNamespace("now", function() now() + 1e6, "proftree")
  }))
  x <- prof_tree(workers = cl, times = 1, {
    Sys.sleep(0.5)
    seconds <- parallel::clusterCall(cl, timed_task, 0.2)
  })
  expect_true_work(x, seconds)
  samples <- prof_samples(x)
  expect_gte(min(samples$time[grepl("> work", samples$stack)]), 0.45)
})

test_that("a second interrupt keeps the main process's profile", {
  skip_on_os("windows")
  cl <- local_cluster()
  nag <- portable(function(pid) {
    for (i in 1:2) {
      Sys.sleep(0.7)
      tools::pskill(pid, tools::SIGINT)
    }
    Sys.sleep(1)
  })
  suppressWarnings(tryCatch(
    prof_tree(parallel::clusterCall(cl[1], nag, Sys.getpid()), workers = cl),
    interrupt = function(condition) NULL
  ))
  expect_match(prof_last()$label, "nag")
  expect_in_step(cl[2])
})

test_that("moving data is its own row", {
  skip_without_own_sampler()
  cl <- local_cluster()
  data <- as.list(seq_len(3e5))
  x <- prof_tree(
    parallel::clusterCall(cl, identity, data), workers = cl, times = 1
  )
  table <- prof_workers(x)
  expect_true(all(table$transfer > table$busy))
})

test_that("prof_start() and a FORK cluster made earlier work too", {
  skip_without_own_sampler()
  cl <- local_cluster("FORK")
  prof_start(workers = cl)
  seconds <- parallel::parLapply(cl, c(0.2, 0.2), timed_task)
  x <- prof_stop()
  expect_true_work(x, seconds)
  expect_true("FUN" %in% task_names(x))
  expect_in_step(cl)
})

test_that("foreach's frames are folded", {
  skip_without_own_sampler()
  skip_if_not_installed("doParallel")
  `%dopar%` <- foreach::`%dopar%`
  task <- timed_task
  cl <- local_cluster()
  withr::defer(foreach::registerDoSEQ())
  for (workers in list(cl, 2L)) {
    doParallel::registerDoParallel(workers)
    x <- prof_tree(workers = cl, times = 1, {
      seconds <- foreach::foreach(i = 1:2) %dopar% task(0.2)
    })
    expect_true_work(x, seconds)
    expect_true("task" %in% task_names(x))
  }
})

test_that("nodes keep their variables and random numbers", {
  cl <- local_cluster()
  state <- portable(function() {
    list(stats::runif(2), names(globalenv()), search(), options())
  })
  parallel::clusterCall(cl, loadNamespace, "proftree")
  parallel::clusterSetRNGStream(cl, 1)
  plain <- replicate(2L, parallel::clusterCall(cl, state), simplify = FALSE)
  parallel::clusterSetRNGStream(cl, 1)
  prof_tree(during <- parallel::clusterCall(cl, state), workers = cl, times = 1)
  expect_identical(list(during, parallel::clusterCall(cl, state)), plain)
})

test_that("one warning names a node that died, and the rest is intact", {
  skip_on_os("windows")
  skip_without_own_sampler()
  cl <- local_cluster()
  expect_warning(
    x <- prof_tree(workers = cl, times = 1, {
      seconds <- parallel::clusterCall(cl[1], timed_task, 0.2)
      try(parallel::clusterCall(cl[2], end_process), silent = TRUE)
    }),
    "worker 2 \\(pid [0-9]+\\): it died", class = "proftree_warning_workers"
  )
  expect_true_work(x, seconds)
  expect_identical(prof_workers(x)$worker, "worker 1")
  expect_in_step(cl[1])
})

test_that("a node that lacks the package is named", {
  cl <- local_cluster()
  skip_if(dirname(find.package("proftree")) == .Library)
  parallel::clusterEvalQ(cl[1], .libPaths(character(), include.site = FALSE))
  expect_warning(
    x <- prof_tree(
      value <- parallel::parSapply(cl, c(4, 9), sqrt), workers = cl, times = 1
    ),
    "worker 1 .*not installed", class = "proftree_warning_workers"
  )
  expect_identical(value, c(2, 3))
  expect_identical(prof_workers(x)$worker, "worker 2")
})

test_that("a closed node's connection number is not written to", {
  cl <- local_cluster()
  path <- withr::local_tempfile()
  expect_warning(
    prof_tree(workers = cl, times = 1, {
      parallel::stopCluster(cl)
      other <- file(path, "wb")
    }),
    "worker 1 .*, worker 2 .*stopped", class = "proftree_warning_workers"
  )
  close(other)
  expect_identical(file.size(path), 0)
})

test_that("replies left by an error are cleared, and the work is kept", {
  skip_without_own_sampler()
  cl <- local_cluster()
  expect_error(
    prof_tree(workers = cl, times = 1, {
      for (node in cl) send_only(node, timed_task, 0.8)
      Sys.sleep(0.5)
      stop("midway")
    }),
    "midway"
  )
  expect_gt(measure_of(prof_last(), "work"), 0)
  expect_in_step(cl)
})

test_that("an interrupt in parLapply() leaves the cluster in step", {
  skip_on_os("windows")
  cl <- local_cluster()
  interrupt <- portable(function(pid) {
    Sys.sleep(0.2)
    if (pid > 0L) tools::pskill(pid, tools::SIGINT)
    Sys.sleep(0.3)
  })
  result <- tryCatch(
    prof_tree(
      parallel::parLapply(cl, c(Sys.getpid(), 0L), interrupt), workers = cl
    ),
    interrupt = function(condition) "interrupted"
  )
  expect_identical(result, "interrupted")
  expect_identical(nrow(prof_workers(prof_last())), 2L)
  expect_in_step(cl)
})

test_that("a reply that is pending on purpose still arrives", {
  cl <- local_cluster()
  send_only(cl[[1L]], identity, "before")
  prof_tree(send_only(cl[[2L]], identity, "during"), workers = cl, times = 1)
  expect_identical(unserialize(cl[[1L]]$con)$value, "before")
  expect_identical(unserialize(cl[[2L]]$con)$value, "during")
  expect_in_step(cl)
})

test_that("a node that stays busy is not waited for, and stops by itself", {
  cl <- local_cluster()
  gate <- withr::local_tempfile()
  await <- portable(function(path) {
    while (!file.exists(path)) Sys.sleep(0.05)
    "done"
  })
  expect_warning(
    x <- prof_tree(send_only(cl[[1L]], await, gate), workers = cl, times = 1),
    "worker 1 .*busy", class = "proftree_warning_workers"
  )
  expect_identical(prof_workers(x)$worker, "worker 2")
  file.create(gate)
  expect_identical(unserialize(cl[[1L]]$con)$value, "done")
  expect_in_step(cl)
})

test_that("a cluster without sockets is reached through parallel's calls", {
  cl <- local_cluster()
  parallel <- asNamespace("parallel")
  registerS3method("sendData", "wrapped_node", envir = parallel, {
    function(node, data) serialize(data, node$inner)
  })
  registerS3method("recvData", "wrapped_node", envir = parallel, {
    function(node) unserialize(node$inner)
  })
  wrapped <- structure(class = "cluster", lapply(cl, function(node) {
    structure(list(inner = node$con), class = "wrapped_node")
  }))
  x <- prof_tree(
    parallel::clusterCall(wrapped, timed_task, 0.2),
    workers = wrapped, times = 1
  )
  expect_gt(measure_of(x, "work"), 0)
  expect_in_step(cl)
})
