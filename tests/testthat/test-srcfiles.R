from_file <- function(name, code = "function() 1") {
  eval(parse(text = code, srcfile = srcfilecopy(name, code)), globalenv())
}

found_names <- function(...) {
  srcfile_names(.Call(C_find_srcfiles, list(...)))
}

test_that("functions are found wherever code keeps them", {
  parent <- new.env(parent = emptyenv())
  parent$f <- from_file("parent")
  env <- new.env(parent = parent)
  env$list <- list(1, list(a = from_file("list")))
  env$object <- structure(list2env(list(m = from_file("object"))), class = "R6")
  env$wrapped <- Negate(from_file("closure"))
  env$block <- from_file("block", "quote(f({ 1 }))")
  env$literal <- from_file("literal", "quote(f(function() 1))")
  env$itself <- env
  expect_true(all(
    c("parent", "list", "object", "closure", "block", "literal") %in%
      found_names(env)
  ))
})

test_that("S4 and reference class methods are found", {
  env <- new.env(parent = globalenv())
  env$.packageName <- ".GlobalEnv"
  setGeneric("found", function(x, ...) standardGeneric("found"), where = env)
  withr::defer(removeGeneric("found", where = env))
  setMethod("found", "list", from_file("s4", "function(x, k, ...) 1"), env)
  env$generator <- setRefClass(
    "Found",
    methods = list(m = from_file("rc")), where = env
  )
  withr::defer(removeClass("Found", where = env))
  expect_true(all(c("s4", "rc") %in% found_names(env)))
})

test_that("the search runs no promise, active binding or method", {
  env <- new.env(parent = emptyenv())
  delayedAssign("lazy", stop("forced"), assign.env = env)
  makeActiveBinding("active", function() stop("called"), env)
  env$frame <- (function(unused, absent, ...) environment())(stop("forced"))
  env$object <- structure(list(from_file("inside")), class = "proftree_trap")
  for (generic in c("length", "[[", "names", "as.list")) {
    registerS3method(generic, "proftree_trap", function(...) stop("dispatched"))
  }
  expect_true("inside" %in% found_names(env))
})

test_that("deep and huge objects do not hide functions", {
  env <- new.env(parent = emptyenv())
  deep <- list()
  for (i in 1:50000) deep <- list(deep)
  env$deep <- deep
  env$huge <- lapply(1:1000, function(i) as.list(1:500))
  env$f <- from_file("beside")
  expect_equal(found_names(env), "beside")
})

test_that("the search does not make R copy what it saw", {
  skip_if_not(capabilities("profmem"))
  change <- function() {
    items <- vector("list", 2L)
    tracemem(items)
    found_names(environment())
    items[[1L]] <- 3
  }
  expect_silent(change())
})
