# The path that one stack, given innermost first as in a log, folds to.
folded <- function(frames, ...) {
  path <- paste(rev(strsplit(frames, " ")[[1L]]), collapse = " > ")
  prof_samples(update(profile_from(path), ...))$stack
}

# The definition: after each call, a block that now comes twice goes.
collapse <- function(names) {
  path <- character()
  for (name in names) {
    path <- c(path, name)
    for (size in seq_len(length(path) %/% 2L)) {
      shorter <- utils::head(path, -size)
      if (identical(utils::tail(path, size), utils::tail(shorter, size))) {
        path <- shorter
        break
      }
    }
  }
  path
}

test_that("R's own machinery is folded, and update() brings it back", {
  cases <- c(
    "g.default NextMethod g.a g" = "g > g.a > g.default",
    "[.cls [" = "[ > [.cls",
    "length.cls length length" = "length > length.cls",
    "c.Date c c f" = "f > c > c.Date",
    "unlist.cls unlist unlist" = "unlist > unlist.cls",
    "f length length length" = "length > f",
    "f gen standardGeneric gen" = "gen > f",
    "f .local area standardGeneric area" = "area > f",
    "m .External2 S7::S7_dispatch gen" = "gen > m",
    "f doTryCatch tryCatchOne tryCatchList tryCatch h" = "h > tryCatch > f",
    "f doTryCatch tryCatchOne tryCatchList tryCatch try" = "try > f",
    "f tryCatchList base::tryCatch" = "base::tryCatch > f",
    "f withCallingHandlers suppressWarnings" = "suppressWarnings > f",
    "f doWithOneRestart withOneRestart withRestarts" = "withRestarts > f",
    "f eval eval" = "eval > f",
    "f eval eval withVisible source" = "source > f",
    "f g %>% h" = "h > g > f",
    "genCode cmpfun tryCatch compiler:::tryCmpfun f" = "f > <compile>",
    "<GC> cmpfun compiler:::tryCmpfun f" = "f > <compile>"
  )
  for (frames in names(cases)) {
    simple <- folded(frames, collapse.recursion = FALSE)
    expect_identical(simple, cases[[frames]])
    raw <- folded(frames, collapse.recursion = FALSE, simplify = FALSE)
    expect_identical(rev(split_paths(raw)[[1L]]), strsplit(frames, " ")[[1L]])
  }
})

test_that("frames that only look like machinery stay", {
  for (frames in c(
    "f withCallingHandlers", "f .External2 g", "f withVisible g", "FUN lapply",
    "private$p self$m obj$n", "<Anonymous> do.call", "tryCatch f try"
  )) {
    expect_identical(folded(frames), folded(frames, simplify = FALSE))
  }
  expect_identical(
    folded(".nextMethod callNextMethod .local gen standardGeneric gen"),
    "gen > callNextMethod"
  )
})

test_that("recursion becomes one copy, marked with its greatest depth", {
  expect_identical(folded("h g f g f"), "f > g > h")
  expect_identical(folded("r Recall r"), "r")
  expect_identical(
    folded("r Recall r", collapse.recursion = FALSE), "r > Recall > r"
  )
  cycle <- function(turns) paste0(strrep("even > odd > ", turns), "spin")
  x <- profile_from(c(cycle(50L), cycle(3L), "f > f > f > g > g", "f"))
  expect_identical(
    by_path(x, "recursion"),
    c(
      even = 50L, "even > odd" = NA, "even > odd > spin" = NA,
      f = 3L, "f > g" = 2L
    )
  )
})

test_that("cycles of up to 64 frames are collapsed", {
  depth <- function(size) {
    path <- paste0("f", rep(seq_len(size), 3L), collapse = " > ")
    max(as.data.frame(profile_from(path))$depth)
  }
  expect_identical(c(depth(64L), depth(65L)), c(64L, 195L))
})

test_that("random trees match a naive count, in every view", {
  withr::local_seed(1L)
  for (i in 1:25) {
    names <- letters[1:(2L + i %% 4L)]
    paths <- sample(random_paths(30L, names, 14L), 60L, TRUE)
    x <- profile_from(paths)
    for (collapsed in c(TRUE, FALSE)) {
      x <- update(x, collapse.recursion = collapsed)
      stacks <- lapply(split_paths(paths), if (collapsed) collapse else c)
      expect_identical(by_name(by_path(x)), expected_totals(stacks))
      expect_identical(
        by_name(by_path(prof_invert(x))), expected_totals(lapply(stacks, rev))
      )
      expect_identical(split_paths(prof_samples(x)$stack), stacks)
      expect_adds_up(x)
    }
  }
})

test_that("no view loses time, whatever is folded", {
  withr::local_seed(2L)
  names <- c(
    "f", "g", "eval", "try", "tryCatch", "doTryCatch", "standardGeneric",
    "Recall", "compiler:::tryCmpfun", "source", "%>%", "<GC>"
  )
  views <- expand.grid(simplify = 0:1, collapse.recursion = 0:1) == 1
  for (i in 1:20) {
    raw <- profile_from(random_paths(40L, names))
    x <- do.call(update, c(list(raw), views[i %% 4L + 1L, ]))
    for (view in list(x, prof_invert(x))) {
      expect_identical(as.data.frame(view)$total[[1L]], 40)
      expect_identical(sum(prof_functions(view)$self), 40)
      expect_adds_up(view)
    }
  }
})

test_that("rows are depth first and hottest first", {
  withr::local_seed(3L)
  tree <- as.data.frame(profile_from(random_paths(300L)))
  expect_identical(tree$depth[-1L], tree$depth[tree$parent[-1L]] + 1L)
  last_above <- vapply(tree$id[-1L], function(id) {
    max(which(tree$depth[seq_len(id)] < tree$depth[[id]]))
  }, 0L)
  expect_identical(tree$parent[-1L], last_above)
  expect_false(any(tapply(-tree$total, tree$parent, is.unsorted)))
  wide <- as.data.frame(profile_from(random_paths(900L, c(letters, 1:99), 1L)))
  expect_false(is.unsorted(-wide$total))
})

test_that("a row has its hottest call site, seen through folded frames", {
  x <- read_logs(local_log(c(
    "line profiling: sample.interval=1000000", "#File 1: a.R",
    "\"g\" 1#2 \"f\" 1#9 ", rep("\"g\" 1#3 \"f\" 1#9 ", 2L),
    "\"h\" 1#4 \"doTryCatch\" \"tryCatch\" 1#5 \"f\" 1#9 "
  )))$profile
  expect_identical(
    by_path(x, "line"),
    c(f = 9L, "f > g" = 3L, "f > tryCatch" = 5L, "f > tryCatch > h" = 4L)
  )
  expect_identical(as.data.frame(x)$file, c(NA, rep("a.R", 4L)))
})

test_that("workers are a second tree, in either direction", {
  x <- profile_with_workers("f > g", c("w > g", "w > g", "w"))
  for (view in list(x, prof_invert(x))) {
    tree <- as.data.frame(view)
    roots <- tree[is.na(tree$parent), ]
    expect_identical(roots$name[[2L]], "<workers>")
    expect_identical(roots$total, c(1, 3))
    expect_adds_up(view)
  }
  expect_identical(prof_info(x)$wall, 1)
})

test_that("a very deep stack needs no recursion", {
  path <- paste0("f", 1:20000, collapse = " > ")
  x <- profile_from(path)
  expect_identical(as.data.frame(prof_invert(x))$name[[2L]], "f20000")
  expect_identical(prof_samples(x)$stack, path)
  expect_identical(nrow(prof_calls(prof_focus(x, "f10001"))), 9999L)
})

test_that("equal times keep their order, however they were added up", {
  x <- profile_from(c("a", "b", "b"))
  x$samples$duration <- c(0.3, 0.1, 0.2)
  expect_identical(names(by_path(x)), c("a", "b"))
})
