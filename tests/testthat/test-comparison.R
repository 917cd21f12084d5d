test_that("a comparison survives saving, and an edited one is refused", {
  x <- edit_diff()
  expect_identical(format(unserialize(serialize(x, NULL))), format(x))
  edits <- list(
    quote(x$profiles$new <- NULL), quote(x$changes$new$paths$name <- "f"),
    quote(x$changes$new$paths$parent[[2L]] <- 9L), quote(x$overall <- NULL),
    quote(x$changes$new$functions <- NULL), quote(x$design <- NULL),
    quote(x$overall$old$wall <- NULL), quote(x$changes$new$ratio[] <- -1),
    quote(x$changes$new$paths$verdict[[1L]] <- NA)
  )
  for (edit in edits) {
    edited <- eval(call("{", edit, quote(x)), new.env())
    expect_error(format(edited), class = "proftree_error_malformed")
    expect_error(diff_tree(edited), class = "proftree_error_malformed")
  }
  x$profiles$old$version <- format_version + 1L
  expect_error(format(x), class = "proftree_error_version")
})

test_that("diff_tree() has both versions' paths, and adds up in each", {
  x <- edit_diff()
  tree <- diff_tree(x)
  expect_equal(attr(tree, "versions"), c("old", "new"))
  expect_equal(
    tree$name[-1L], c("f", "slow", "leaf", "steady", "added", "gone")
  )
  expect_equal(tree$parent, c(NA, 1L, 2L, 3L, 2L, 2L, 2L))
  expect_equal(tree$old.total, c(1100, 1100, 600, 600, 400, 0, 100))
  expect_equal(tree$new.self, c(0, 0, 0, 1200, 400, 300, 0))
  expect_equal(tree$verdict[5:7], c("same", "slower", "faster"))
  expect_identical(diff_tree(x, "new"), tree)
  expect_error(diff_tree(x, 3), class = "proftree_error_argument")
})
