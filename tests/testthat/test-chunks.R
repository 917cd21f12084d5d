# Calls `inside(env)` from a document whose first chunk is `lines`, once that
# chunk's functions have lost their source.
knit_stripped <- function(lines, inside) {
  testthat::skip_if_not_installed("knitr")
  env <- list2env(list(inside = inside), parent = globalenv())
  strip <- "for (n in ls()) assign(n, utils::removeSource(get(n))); rm(n)"
  knitr::knit(quiet = TRUE, envir = env, text = c(
    "```{r first}", lines, "```", "```{r, eval = FALSE}", "not R code",
    "```", "```{r last, error = FALSE}", strip,
    "result <- inside(environment())", "if (FALSE) f({", "  1 + 1", "})", "```"
  ))
  env$result
}

test_that("a chunk's functions have source only while recording", {
  lines <- c("f <- function() {", "  1", "}", "g <- function() 2")
  result <- knit_stripped(lines, function(env) {
    sources <- hold_sources(list(quote(x)), env)
    during <- utils::getSrcFilename(env$f)
    env$g <- sum
    release_sources(sources)
    list(during, attributes(env$f), env$g)
  })
  expect_equal(result, list("<chunk first>", NULL, sum))
})

test_that("a function that has changed since its chunk is left alone", {
  lines <- c("f <- function() 1", "body(f) <- 2", "g <- function() 3")
  result <- knit_stripped(lines, function(env) {
    delayedAssign("g", stop("forced"), assign.env = env)
    list(lend_chunk_sources(), env$f())
  })
  expect_equal(result, list(list(), 2))
})

test_that("code from the current chunk gets its source back", {
  result <- knit_stripped(character(), function(env) {
    lapply(c("f({1 + 1})", "f({1 + 2})"), function(text) {
      code <- with_chunk_source(str2lang(text))
      attr(code[[2L]], "srcref")[[2L]][1L]
    })
  })
  expect_equal(result, list(4L, NULL))
})
