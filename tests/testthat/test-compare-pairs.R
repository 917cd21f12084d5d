changed_functions <- function(old, new) {
  rows <- as.data.frame(prof_diff(old, new))
  rows$name[rows$change != 0]
}

two_lambdas <- c(
  "f <- function() {",
  "  lapply(1, function(i) {", "    spin(1)", "  })", # 2 to 4
  "  lapply(1, function(i) {", "    spin(2)", "  })", # 5 to 7
  "}"
)

test_that("functions with no name are followed as lines are added", {
  shifted <- function(by) {
    paths <- sprintf("f:%d > lapply > FUN:%d", c(2, 5) + by, c(3, 6) + by)
    source <- local_source(c(rep("# A comment", by), two_lambdas))
    profile_at(rep(paths, c(100L, 400L)), source)
  }
  for (by in c(1L, 3L, 10L)) {
    expect_length(changed_functions(shifted(0L), shifted(by)), 0L)
  }
})

test_that("functions that change places, or follow a new one, are not mixed", {
  in_order <- function(order) {
    bodies <- sprintf("    spin(%d)", order)
    loops <- rbind(two_lambdas[[2L]], bodies, "  })")
    source <- c("f <- function() {", loops, "}")
    first <- 3L * seq_along(order) - 1L
    paths <- sprintf("f:%d > lapply > FUN:%d", first, first + 1L)
    profile_at(rep(paths, 100L * order), local_source(source))
  }
  expect_length(changed_functions(in_order(1:2), in_order(2:1)), 0L)
  expect_length(changed_functions(in_order(1:2), in_order(0:2)), 0L)
})

test_that("a function is followed when its namesake stops running", {
  source <- local_source(c(
    "a <- list(run = function() {", "  spin(1)", "})",
    "b <- list(run = function() {", "  spin(2)", "})"
  ))
  old <- profile_at(c(rep("a$run:2", 300L), rep("b$run:5", 50L)), source)
  new <- profile_at(rep("a$run:2", 300L), source)
  expect_setequal(changed_functions(old, new), c("<whole>", "run (a.R:4)"))
})

test_that("a place may be in an older version of a file", {
  expect_identical(
    moved_functions(list("h (m.R (version 1):1)", "h (m.R:7)")),
    list("h (m.R (version 1):1)", "h (m.R:7)")
  )
})

test_that("an S4 method is followed when it becomes the only one", {
  old <- profile_of(
    "gen > standardGeneric > gen,a > f" = 300,
    "gen > standardGeneric > gen,b > g" = 50
  )
  new <- profile_of("gen > standardGeneric > gen > f" = 300)
  expect_setequal(changed_functions(old, new), c("<whole>", "gen", "g"))
})
