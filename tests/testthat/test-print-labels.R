test_that("a recursion is marked with its greatest depth", {
  local_console()
  counts <- c(5, 1)
  names(counts) <- paste0(strrep("even > odd > ", c(50, 3)), "spin")
  expect_identical(
    printed_names(profile_of(counts = counts)),
    c("even (50 deep)", "`- odd", "`- spin")
  )
})

test_that("a native frame keeps its library when its name is cut", {
  local_console()
  x <- profile_of(counts = stats::setNames(1, paste("f >", strrep("g", 99))))
  x$functions$library[x$functions$name != "f"] <- "libblas.so"
  expect_match(printed_names(x)[[2L]], "^`- g+\\.\\.\\. \\[libblas.so\\]$")
  expect_match(format(summary(x)), "[libblas.so]", fixed = TRUE, all = FALSE)
})

test_that("a chain drops the names that say least", {
  local_console()
  x <- profile_of(
    "m > draw_everything > lapply > FUN > draw_one > do.call > unit" = 1
  )
  expect_identical(
    printed_names(x, n = 2, width = 200)[[2L]],
    "`- draw_everything > lapply > FUN > draw_one > do.call > unit"
  )
  expect_identical(
    printed_names(x, n = 2, width = 70)[[2L]],
    "`- draw_everything ... draw_one ... unit"
  )
})

test_that("a chain shows where the user's code leaves off", {
  local_console()
  x <- prof_read(local_log(c(
    "line profiling: sample.interval=1000000", "#File 1: a.R",
    '"scan" "read.table" 1#7 "load" 1#2 "main" '
  )))
  expect_match(
    printed_names(x, n = 2)[[2L]], "load > read.table > scan  a.R:7$"
  )
})

test_that("a tree too deep to indent starts again at the left", {
  local_console()
  path <- paste0("f", 1:100, collapse = " > ")
  x <- profile_of(counts = stats::setNames(1, path))
  names <- printed_names(x, n = Inf, width = 60)
  expect_identical(sub(".* ", "", names), paste0("f", 1:100))
  expect_match(names[[100L]], "^\\+[0-9]+ +` f100$")
})
