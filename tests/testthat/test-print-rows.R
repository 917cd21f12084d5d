test_that("a tree that fits is shown whole, without a root that adds nothing", {
  local_console()
  expect_identical(
    printed_names(profile_of("a > b > c" = 2, "a > d" = 3)),
    c("a", "|- d", "`- b", "`- c")
  )
  x <- profile_of(a = 1, b = 2)
  expect_identical(printed_names(x), c(x$label, "|- b", "`- a"))
})

test_that("a root with a negligible rest goes, unless all is asked for", {
  local_console()
  x <- profile_of(a = 999, b = 1)
  expect_identical(printed_names(x), "a")
  expect_identical(printed_names(x, n = Inf), c(x$label, "|- a", "`- b"))
})

test_that("the budget goes to the hottest paths, however deep", {
  local_console()
  deep <- paste(c("main", paste0("d", 1:5000), "hot"), collapse = " > ")
  counts <- c(60, 30, rep(1, 10))
  names(counts) <- c(deep, "main > warm", paste0("main > cold", 1:10))
  expect_identical(
    printed_names(profile_of(counts = counts), n = 4, width = 60),
    c(
      "main", "|- d1 ... d4999 > d5000 > hot", "|- warm",
      "`- ... 10 more: cold1, cold2, cold3"
    )
  )
})

test_that("a hot leaf shows at the end of a chain that sheds all the way", {
  local_console()
  path <- Reduce(
    function(a, b) paste(a, ">", b), paste0("f", 1:70), accumulate = TRUE
  )
  counts <- c(rep(1, 70), 30)
  names(counts) <- c(paste(path, "> side"), paste(path[[70L]], "> hot"))
  expect_match(
    printed_rows(profile_of(counts = counts), n = 8), "30 s.*hot$", all = FALSE
  )
})

test_that("a chain that leads nowhere stops while it holds most of its time", {
  local_console()
  counts <- c(100, 15, rep(5, 7))
  names(counts) <- c("m > hot", "m > a > b", paste0("m > a > b > c > d", 1:7))
  rows <- printed_rows(profile_of(counts = counts), n = 3)
  expect_match(rows[[3L]], "50 s +33% +15 s +`- a > b \\.\\.\\.$")
})

test_that("depth, threshold and sort choose the rows", {
  local_console()
  x <- profile_of(
    "m > a > p" = 20, "m > a > q" = 20, "m > a > r" = 20, "m > b" = 35,
    "m > c" = 5
  )
  expect_identical(printed_names(x, depth = 0), paste(x$label, "..."))
  expect_identical(
    printed_names(x, depth = 2), c("m", "|- a ...", "|- b", "`- c")
  )
  expect_identical(
    printed_names(x, threshold = 0.35),
    c("m", "|- a ...", "|- b", "`- ... 1 more: c")
  )
  expect_identical(
    printed_names(x, sort = "self", threshold = 0.3),
    c("m", "|- b", "`- ... 2 more: a, c")
  )
})

test_that("a call from code with source comes before a heavier one", {
  local_console()
  stacks <- c('"p" "lib" 1#1 "m" ', '"q" "lib" 1#1 "m" ', '"mine" 1#2 "m" ')
  x <- prof_read(local_log(c(
    "line profiling: sample.interval=1000000", "#File 1: a.R",
    rep(stacks, c(40, 40, 20))
  )))
  expect_identical(
    printed_names(x, n = 3), c("m", "|- lib ...  a.R:1", "`- mine     a.R:2")
  )
})

test_that("a call that only allocates shows when sorting by memory", {
  local_console()
  x <- profile_of("m > a" = 1, "m > b" = 1)
  x$samples$duration[[2L]] <- 0
  x$samples$alloc <- c(1e6, 9e6)
  expect_match(format(x, sort = "alloc"), "9.0 MB +90% +\\|- b$", all = FALSE)
})

test_that("rows add up, and each has the figures of its id", {
  withr::local_seed(2L)
  local_console()
  for (i in 1:40) {
    x <- random_console_profile(c(letters[1:9], "FUN"))
    sort <- sample(c("total", "self", "alloc"), 1L)
    tree <- printable_tree(x)
    table <- as.data.frame(x)
    options <- list(
      sort = sort, threshold = 0, slack = 0, depth = Inf, inverted = FALSE
    )
    for (root in which(is.na(tree$parent) & table$total > 0)) {
      nodes <- eligible_nodes(tree, root, options)
      layout <- choose_rows(tree, nodes, sample(3:25, 1L))
      rows <- arrange_rows(tree, layout, c("total", "self"), sort)
      total <- rows$measures$total
      is_real <- !is.na(rows$node)
      expect_identical(total[is_real], table$total[rows$node[is_real]])
      expect_true(all(total > 0) && all(lengths(rows$members) > 0L))
      expect_equal(total[[1L]], table$total[[root]])
      is_open <- seq_along(total) %in% rows$above
      below <- as.vector(rowsum(total[-1L], rows$above[-1L]))
      expect_equal(total[is_open], rows$measures$self[is_open] + below)
    }
  }
})

test_that("a printed id opens its row", {
  local_console()
  x <- profile_of("m > a > b > p" = 30, "m > a > b > q" = 30, "m > c" = 40)
  row <- grep("b \\.\\.\\.$", printed_rows(x, n = 3), value = TRUE)
  opened <- prof_focus(x, as.integer(sub("^ *([0-9]+).*", "\\1", row)))
  expect_identical(printed_names(opened), c("b", "|- p", "`- q"))
})
