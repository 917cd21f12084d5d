# The workers' rows for one-second samples with these raw stacks.
branch_of <- function(paths, waiting = FALSE, ...) {
  x <- profile_from(paths)
  x$samples$waiting <- rep_len(waiting, length(paths))
  x$processes$worker <- "1"
  as_workers_branch(x, ...)
}

branch_paths <- function(x, measure = "self") {
  times <- by_path(x, measure)
  times <- times[times > 0]
  by_name(stats::setNames(times, sub("^<workers> > ", "", names(times))))
}

try_frames <- "tryCatch > tryCatchList > tryCatchOne > doTryCatch"
node_loop <- paste(".workRSOCK > workLoop > workCommand >", try_frames)

test_that("each engine's frames fold down to the task", {
  fork <- paste("sendMaster > serialize > try >", try_frames)
  engines <- c(
    paste("a > mclapply > lapply > FUN >", fork, "> lapply"),
    paste("a > eval > mcparallel >", fork, "> eval > eval"),
    "a > mcparallel > eval > eval",
    paste(node_loop, "> do.call > <Anonymous>"),
    paste("a > makeForkCluster > newForkNode >", node_loop, "> do.call"),
    paste(
      "%dopar% > e$fun > mclapply > lapply > FUN >", fork, "> lapply > FUN >",
      try_frames, "> eval > eval"
    ),
    paste("%dopar% > eval > a > mclapply >", fork, "> lapply"),
    paste("mirai::daemon > send > eval_mirai >", try_frames, "> eval > eval"),
    paste(
      node_loop, "> do.call > <Anonymous> > evalFuture > evalFutureInternal >",
      "withVisible > eval > local > eval.parent > eval"
    )
  )
  x <- branch_of(paste(engines, "> task > lapply > do.call > eval"))
  expect_identical(
    branch_paths(x), c("task > lapply > do.call > eval" = length(engines) + 0)
  )
  unfolded <- update(x, simplify = FALSE, collapse.recursion = FALSE)
  expect_length(branch_paths(unfolded), length(engines))
})

test_that("the code that future wraps a task in is folded", {
  start <- paste(node_loop, "> do.call > <Anonymous> > eval > eval >")
  x <- branch_of(
    paste(start, c("base::options", "base::withVisible > base::local > task")),
    is_future = TRUE
  )
  expect_identical(branch_paths(x), c("<workers>" = 1, task = 1))
})

test_that("waiting for work is idle, and moving data is transfer", {
  read <- paste(node_loop, "> recvData > recvData.SOCKnode > unserialize")
  x <- branch_of(
    c(
      read, "mirai::daemon > wait", "mirai::daemon > collect_aio", "<waiting>",
      read, paste(read, "> <GC>"), "a > sendMaster > serialize",
      paste(node_loop, "> do.call > task > unserialize"),
      paste(node_loop, "> do.call > wait")
    ),
    waiting = c(rep(TRUE, 4L), FALSE, FALSE, TRUE, TRUE, TRUE)
  )
  expect_identical(branch_paths(x), by_name(c(
    "<idle>" = 4, "<transfer>" = 2, "<transfer> > <GC>" = 1,
    "task > unserialize" = 1, wait = 1
  )))
  expect_identical(
    unlist(prof_workers(x)[c("busy", "idle", "transfer")]),
    c(busy = 2, idle = 4, transfer = 3)
  )
})

test_that("a stack that lost its root is not folded away", {
  x <- branch_of("<deep stack> > f > g")
  expect_identical(branch_paths(x), c("<deep stack> > f > g" = 1))
})

test_that("engines' names are left alone in the main process", {
  path <- "mclapply > lapply > FUN > do.call > <Anonymous> > workLoop > f"
  expect_identical(branch_paths(profile_from(path)), stats::setNames(1, path))
})
