# The call paths after reading samples, as for profile_at(), of this source.
named_paths <- function(source, paths) {
  names(by_path(profile_at(paths, local_source(source))))
}

two_functions <- c(
  "a <- function(i) {", "  spin(1)", "}", # 1 to 3
  "b <- function(i) spin(2)", # 4
  "main <- function() {", # 5
  "  lapply(1, a)", "  lapply(1, b)", "  lapply(1, median)", # 6 to 8
  "  lapply(1, function(i) spin(3))", # 9
  "  replicate(2, {", "    spin(4)", "  })", # 10 to 12
  "}"
)

test_that("a placeholder becomes the function's own name", {
  expect_setequal(
    named_paths(two_functions, c(
      "lapply > FUN:2", "lapply > FUN:4", "do.call > <Anonymous>:2",
      "other_name:2", "pkg::b:4"
    )),
    c("lapply", "lapply > a", "lapply > b", "do.call", "do.call > a", "a", "b")
  )
})

test_that("a function with no name gets its file and line", {
  expect_equal(
    named_paths(two_functions, "main:9 > lapply > FUN:9 > spin")[[4]],
    "main > lapply > function (a.R:9) > spin"
  )
})

test_that("frames with no line, or their caller's, follow their siblings", {
  x <- profile_at(
    c(
      "main:6 > lapply > FUN:2", "main:6 > lapply > FUN",
      "main:6 > lapply > FUN:6 > compiler:::tryCmpfun"
    ),
    local_source(two_functions)
  )
  expect_equal(by_path(x)[["main > lapply > a"]], 3)
})

test_that("a function with no source keeps its label", {
  x <- profile_at(
    c(
      "main:6 > lapply > FUN:2", "main:8 > lapply > FUN > sort",
      "main:6 > lapply > FUN > sort", rep("main:7 > lapply > FUN", 5),
      "main:7 > lapply > FUN:4"
    ),
    local_source(two_functions)
  )
  expect_equal(
    by_path(x)[paste("main > lapply >", c("a", "b", "FUN"))], c(1, 1, 7),
    ignore_attr = TRUE
  )
})

test_that("a frame is not named after the argument that it evaluates", {
  paths <- c(
    "main:10 > replicate > sapply > lapply > FUN:11 > spin",
    "main:6 > a:2 > check_it:2 > spin", "main:9 > lapply:9 > spin",
    "main:7 > lapply > FUN:7 > spin", "later > identity:2 > spin"
  )
  expect_setequal(
    named_paths(two_functions, paths), names(by_path(profile_at(paths)))
  )
})

test_that("a function that passes itself on is recursive", {
  x <- profile_at(
    "walk:2 > lapply > FUN:2 > lapply > FUN:2 > spin",
    local_source(c("walk <- function(x) {", "  lapply(x, walk)", "}"))
  )
  expect_setequal(prof_functions(x)$name, c("walk", "lapply", "spin"))
})

test_that("functions that share a name stay apart, and stay whole", {
  source <- c(
    "f <- function() {", "  helper <- function() spin()", "  helper()", "}",
    "g <- function() {", "  helper <- function() spin()", "  helper()", "}"
  )
  x <- profile_at(
    c("f:3 > helper:2", "f:3 > helper", "g:7 > helper:6", "g:7 > helper:7"),
    local_source(source)
  )
  expect_equal(
    by_path(x)[c("f > helper (a.R:2)", "g > helper (a.R:6)")], c(2, 2),
    ignore_attr = TRUE
  )
  expect_setequal(
    named_paths(source, c("f:3 > helper:2", "g:7 > helper", "helper")),
    c("f", "f > helper", "g", "g > helper", "helper")
  )
})

test_that("a function does not merge with a namesake that has no source", {
  source <- c("x <- list(", "  print = function() spin()", ")", "f <- \\() 1")
  expect_setequal(
    named_paths(source, c("x$print:2", "print > cat", "f:4", "Reduce > f > c")),
    c(
      "print (a.R:2)", "print", "print > cat", "f (a.R:4)", "Reduce",
      "Reduce > f", "Reduce > f > c"
    )
  )
})

test_that("names come from every usual way to define a function", {
  source <- c(
    "x$y$m <- function() 1", "x[['n']] = function() 1",
    "Gen <- R6Class(public = list(", "  run = function() {", "    1", "  }))",
    "assign('made', function() 1)", "Gen$set('public', 'late', function() 1)",
    "kept <- local({", "  function() {", "    1", "  }", "})",
    "(function() 1) -> right", "`odd name` <- compiler::cmpfun(\\() 1)",
    "optim(1, fn = function(p) {", "  1", "})"
  )
  expect_setequal(
    named_paths(source, paste0("FUN:", c(1, 2, 5, 7, 8, 11, 14, 15, 17))),
    c(
      "m", "n", "run", "made", "late", "kept", "right", "odd name",
      "function (a.R:16)"
    )
  )
})

test_that("code that is not indented is understood", {
  source <- c("f <- function() {", "if (a) {", "1", "}", "spin()", "}")
  expect_equal(named_paths(source, "FUN:5"), "f")
})

test_that("what a factory returns keeps the name that it is called by", {
  source <- c("make <- function(n) function(x) spin(n)")
  expect_setequal(
    named_paths(source, c("add_one:1", "add_two:1", "FUN:1", "make:1")),
    c("add_one", "add_two", "function (a.R:1)", "make")
  )
})

s4_source <- c(
  "setGeneric('area', function(x, ...) standardGeneric('area'))",
  "setMethod('area', 'Circle', function(x, k, ...) spin())",
  "setMethod(f = 'area', signature(x = 'Square'), function(x, ...) spin())",
  "plain <- function(x, ...) spin()"
)

test_that("an S4 generic with one method seen is one row", {
  dispatch <- "area:1 > standardGeneric > area"
  for (method in c(" > .local:2", ":3", ":4")) {
    paths <- c(paste0(dispatch, method, " > spin"), dispatch, "area:1")
    expect_equal(named_paths(s4_source, paths), c("area", "area > spin"))
  }
  for (generic in c("FUN", "FUN:1")) {
    expect_equal(
      named_paths(s4_source, paste(generic, "> standardGeneric > FUN:3")),
      "area"
    )
  }
})

test_that("several S4 methods are told apart", {
  methods <- c(" > .local:2", ":3", ":4")
  paths <- paste0("area:1 > standardGeneric > area", methods)
  expect_setequal(
    named_paths(s4_source, paths),
    c("area", paste("area >", c("area,Circle", "area,Square", "plain")))
  )
})

test_that("native frames between R frames change no name", {
  path <- local_source(s4_source, name = "a.txt")
  x <- profile_at("FUN > standardGeneric > c1 > c2 > FUN:3 > c1", path)
  x$functions$library[x$functions$name %in% c("c1", "c2")] <- "libR.so"
  x$files$path <- local_source(s4_source)
  x <- attach_sources(x, NULL)
  expect_setequal(x$functions$name, c("area", "standardGeneric", "c1", "c2"))
})

test_that("naming keeps every sample and a valid profile", {
  withr::local_seed(1)
  path <- local_source(c(two_functions, s4_source))
  labels <- c("FUN", "a", "main", "lapply", "area", "standardGeneric", ".local")
  lines <- c("", "", paste0(":", c(1, 2, 4:11, 14:17)))
  for (i in 1:30) {
    paths <- replicate(20, {
      depth <- sample(6, 1)
      frames <- paste0(sample(labels, depth, TRUE), sample(lines, depth, TRUE))
      paste(frames, collapse = " > ")
    })
    x <- profile_at(paths, path)
    expect_adds_up(x)
    expect_equal(anyDuplicated(x$functions$name), 0L)
    expect_false(anyNA(x$functions$name))
    expect_equal(
      prof_lines(x)[c("line", "total", "self")],
      prof_lines(profile_at(paths))[c("line", "total", "self")]
    )
  }
})

test_that("the compiler's functions do not clash with the user's", {
  paths <- named_paths(
    c("h <- function() {", "  spin(1)", "}"),
    c("h:2", rep("h > compiler:::tryCmpfun > genCode > h > cmp", 5L))
  )
  expect_identical(paths, c("h", "h > <compile>"))
})

test_that("an argument that hides a function is not taken for it", {
  source <- c(
    "score <- function(x) {", "  spin(1)", "}", # 1 to 3
    "other <- function(x) {", "  spin(2)", "}", # 4 to 6
    "run <- function(score, transform) {", # 7
    "  score(1)", "  transform(1)", "  for (run in steps) run()", "}"
  )
  paths <- c("run:8 > score:5", "run:9 > transform:5", "run:10 > run:5")
  expect_identical(
    by_path(profile_at(c("score:2", paths), local_source(source))),
    c(run = 3, "run > other" = 3, score = 1)
  )
  expect_setequal(
    named_paths(source, c("score:2", "run:8 > score > spin")),
    c("score (a.R:1)", "run", "run > score", "run > score > spin")
  )
})
