# A number of each node or edge, in seconds, named by its functions.
dot_figures <- function(lines, figure, edges = FALSE) {
  is_edge <- grepl("^n[0-9]+ ->", lines)
  is_node <- grepl("^n[0-9]+ \\[", lines)
  names <- sub("^[^\"]*\"(.*)\\\\nself.*", "\\1", lines[is_node])
  names(names) <- sub(" .*", "", lines[is_node])
  lines <- lines[if (edges) is_edge else is_node]
  ends <- strsplit(sub(" \\[.*", "", lines), " -> ")
  stats::setNames(
    as.numeric(sub(sprintf(".*%s=([0-9]+).*", figure), "\\1", lines)) / 1e9,
    vapply(ends, function(ids) paste(names[ids], collapse = " > "), "")
  )
}

test_that("the graph agrees with the tables of functions and calls", {
  withr::local_seed(1L)
  x <- random_timed_profile(runs = 4)
  lines <- export_lines(x, "dot")
  functions <- prof_functions(x)
  for (figure in c("self", "total")) {
    expect_equal(
      unname(dot_figures(lines, figure)[functions$name]), functions[[figure]]
    )
  }
  calls <- prof_calls(x)
  expect_mapequal(
    dot_figures(lines, "total", edges = TRUE),
    stats::setNames(calls$total, paste(calls$caller, ">", calls$callee))
  )
})

test_that("workers have nodes of their own", {
  x <- timed_profile(c("f", "<workers> > f"), c(1, 2), process = 1:2)
  lines <- export_lines(x, "dot")
  expect_equal(
    dot_figures(lines, "total"),
    c("<top level>" = 1, f = 1, "<workers>" = 2, f = 2)
  )
  expect_true("subgraph cluster_workers {" %in% lines)
})

test_that("names are escaped, and native ones marked", {
  x <- timed_profile("a\"\\N&lt; > c", native = c(c = "x.so"))
  expect_named(
    dot_figures(export_lines(x, "dot"), "self"),
    c("<top level>", "a\\\"\\\\N&amp;lt;", "c [x.so]")
  )
})
