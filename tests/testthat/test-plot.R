types <- c("icicle", "flame", "time", "memory")

rich_profile <- function() {
  timed_profile(
    c("f > g", "f > <GC>", "sleep", "f > g > c"), c(2, 1, 4, 1),
    cpu = c(2, 1, 0, 1), alloc = c(2e6, 0, 0, 0), runs = 2,
    small = 1e6, large = c(5e6, 5e6, 2e6, 1e6), nodes = 2e6,
    native = c(c = "x.so")
  )
}

test_that("boxes are as wide as their rows, and inside their callers", {
  local_device()
  withr::local_seed(1L)
  x <- random_timed_profile(100L, runs = 3)
  for (view in list(x, prof_invert(x), prof_focus(x, "b"))) {
    tree <- as.data.frame(view)
    boxes <- expect_invisible(plot(view))
    shared <- c("id", "depth", "name")
    expect_equal(boxes[shared], tree[shared])
    expect_equal(boxes$value, tree$total)
    expect_equal(boxes$xmax - boxes$xmin, tree$total)
    caller <- boxes[tree$parent[-1L], ]
    expect_true(all(boxes$xmin[-1L] >= caller$xmin - 1e-12))
    expect_true(all(boxes$xmax[-1L] <= caller$xmax + 1e-12))
    expect_equal(boxes$ymax[-1L], caller$ymin)
    boxes <- boxes[order(boxes$depth, boxes$xmin), ]
    gaps <- boxes$xmin[-1L] - boxes$xmax[-nrow(boxes)]
    expect_gte(min(gaps[diff(boxes$depth) == 0L]), -1e-12)
  }
})

test_that("a flame graph is an icicle upside down", {
  local_device()
  icicle <- plot(rich_profile())
  flame <- plot(rich_profile(), "flame")
  expect_equal(flame$xmin, icicle$xmin)
  expect_equal(flame$ymin, min(icicle$ymin) - icicle$ymax)
})

test_that("each measure sets the widths", {
  local_device()
  x <- rich_profile()
  tree <- as.data.frame(x)
  for (measure in c("cpu", "wait", "gc", "alloc")) {
    boxes <- plot(x, measure = measure)
    expect_mapequal(
      stats::setNames(boxes$xmax - boxes$xmin, boxes$name),
      stats::setNames(tree[[measure]], tree$name)[tree[[measure]] > 0]
    )
  }
  expect_equal(plot(x, measure = "alloc")$label[[1L]], "job  1 MB")
})

test_that("a label has its path's time, and names the function's", {
  local_device(12)
  x <- timed_profile(c("a > f", "b > f", "c"), c(3, 2, 2), native = c(c = "x"))
  expect_equal(plot(x)$label, c(
    "job  7 s", "a  3 s", "f  3 s  (all paths: 5 s)", "b  2 s",
    "f  2 s  (all paths: 5 s)", "c [x]  2 s"
  ))
  expect_equal(plot(x)$native, 1:6 == 6L)
})

test_that("labels fit their boxes", {
  local_device()
  names <- paste0(strrep(c("W", "i"), 1:30), 1:30)
  boxes <- plot(timed_profile(paste(names, "> f"), 1.3^(1:30)))
  inches <- (boxes$xmax - boxes$xmin) / boxes$value[[1L]] * 6.5
  expect_true(all(text_inches(boxes$label, 9) <= inches))
  expect_gt(sum(grepl("..", boxes$label, fixed = TRUE)), 3L)
})

test_that("the time chart has all runs in order, and knows what waits", {
  local_device()
  x <- rich_profile()
  boxes <- plot(x, "time")
  expect_equal(boxes$name, c("job", "f", "g", "<GC>", "sleep", "f", "g", "c"))
  expect_equal(boxes$xmin, c(0, 0, 0, 2, 3, 7, 7, 7))
  expect_equal(boxes$xmax, c(8, 3, 2, 3, 7, 8, 8, 8))
  expect_equal(plot(prof_invert(x), "time"), boxes)
  expect_equal(plot(x, "time", measure = "cpu")$xmax, c(4, 4, 2, 3, 4, 4))
  samples <- list(lane = 1L, end = x$samples$time, length = c(0, 0, 4, 0))
  expect_equal(sum_within(samples, boxes, 8), c(4, 0, 0, 0, 4, 0, 0, 0))
})

test_that("workers are apart from the main process", {
  local_device()
  x <- profile_in_lanes()
  roots <- subset(plot(x), depth == 0L)
  expect_equal(roots$label, c("job  5 s", "<workers>  6 s"))
  boxes <- plot(x, "time")
  expect_equal(boxes$label[boxes$depth == 0L], c(
    "job  5 s", "node 1 (pid 101)  3 s", "node 2 (pid 102)  3 s"
  ))
  tops <- tapply(boxes$ymax, boxes$lane, max)
  expect_true(all(tops[-1L] < tapply(boxes$ymin, boxes$lane, min)[-3L]))
})

test_that("the memory chart keeps peaks and counts each collection once", {
  local_device()
  slices <- plot(rich_profile(), "memory")
  expect_equal(slices$ymax, c(8e6, 8e6, 5e6, 4e6))
  expect_equal(slices$collections, c(0L, 1L, 0L, 1L))
  large <- replace(numeric(5000L), 1234L, 1e9)
  x <- timed_profile(rep("f", 5000L), small = 1, large = large, nodes = 0)
  slices <- plot(x, "memory")
  expect_lt(nrow(slices), 1000L)
  expect_equal(c(max(slices$ymax), sum(slices$collections)), c(1e9 + 1, 1))
})

test_that("the hot leaf of a deep stack shows, unless `depth` cuts it", {
  local_device()
  x <- timed_profile(paste0("f", 1:5000, collapse = " > "))
  for (type in types[1:3]) {
    expect_equal(
      plot(x, type)$label,
      c("job  1 s", "f1 (+4,998 nested)  1 s", "f5000  1 s")
    )
    expect_equal(plot(x, type, depth = 2)$name, c("job", "f1", "f2"))
    expect_equal(nrow(plot(x, type, depth = Inf)), 5001L)
  }
})

test_that("an empty profile gives an empty table", {
  local_device()
  x <- rich_profile()
  for (type in types) {
    empty <- plot(prof_filter(x, keep = "none"), type)
    expect_equal(empty, plot(x, type)[0L, ], ignore_attr = "row.names")
  }
  expect_equal(nrow(plot(empty_profile())), 0L)
})

test_that("par() is restored, and a layout carries on", {
  local_device()
  x <- rich_profile()
  plot(1:10, log = "x")
  before <- graphics::par(no.readonly = TRUE)
  for (type in types) {
    plot(x, type)
    expect_equal(graphics::par(no.readonly = TRUE), before)
  }
  graphics::par(mfrow = c(2L, 2L))
  plot(x)
  plot(x)
  expect_equal(graphics::par("mfg"), c(1L, 2L, 2L, 2L))
})

test_that("any name works on a plain or a tiny device", {
  x <- rich_profile()
  x$functions$name[[1L]] <- x$label <- "\u4e2d\u00e9\n\u001b[31m"
  for (inches in c(0.3, 7)) {
    path <- withr::local_tempfile()
    grDevices::postscript(path, width = inches, height = inches)
    for (type in types) {
      expect_silent(plot(x, type))
    }
    grDevices::dev.off()
  }
})

test_that("bad arguments and missing measures are refused before drawing", {
  x <- profile_of(f = 1)
  devices <- grDevices::dev.list()
  bad <- list(
    list("pie"), list(measure = "self"), list("time", "alloc"),
    list(depth = -1), list(main = 1), list(colour = "red")
  )
  for (arguments in bad) {
    expect_error(
      do.call(plot, c(list(x), arguments)),
      class = "proftree_error_argument"
    )
  }
  expect_error(plot(x, "memory"), class = "proftree_error_not_recorded")
  expect_error(plot(x, measure = "cpu"), class = "proftree_error_not_recorded")
  x$samples$duration <- Inf
  expect_error(plot(x), class = "proftree_error_malformed")
  expect_equal(grDevices::dev.list(), devices)
})
