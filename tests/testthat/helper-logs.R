# A temporary log with these lines, which lasts as long as the calling test.
local_log <- function(lines, env = parent.frame()) {
  path <- withr::local_tempfile(.local_envir = env)
  writeBin(charToRaw(paste0(lines, "\n", collapse = "")), path)
  path
}

# The log line for each path such as "f > g", in which f calls g.
stack_lines <- function(paths) {
  vapply(strsplit(paths, " > ", fixed = TRUE), function(names) {
    paste0("\"", rev(names), "\" ", collapse = "")
  }, "")
}

# A profile from counts of one-second samples: profile_of("f > g" = 2, f = 1).
profile_of <- function(..., counts = c(...)) {
  lines <- rep(stack_lines(names(counts)), counts)
  prof_read(local_log(c("GC profiling: sample.interval=1000000", lines)))
}

# A measure of every row but the root, named by the row's path.
by_path <- function(x, measure = "total") {
  tree <- as.data.frame(x)
  path <- tree$name
  for (row in which(tree$parent > 1L)) {
    path[[row]] <- paste(path[[tree$parent[[row]]]], ">", path[[row]])
  }
  stats::setNames(tree[[measure]], path)[-1L]
}

expect_adds_up <- function(x) {
  tree <- as.data.frame(x)
  parent <- factor(tree$parent, tree$id)
  children <- as.vector(tapply(tree$total, parent, sum, default = 0))
  testthat::expect_equal(tree$total, tree$self + children)
}

# Logs that other projects published, in the folder that PROFTREE_LOGS names.
published_logs <- function() {
  folder <- Sys.getenv("PROFTREE_LOGS")
  testthat::skip_if_not(dir.exists(folder), "PROFTREE_LOGS is not set")
  paths <- list.files(folder, "[.]out$", full.names = TRUE)
  stats::setNames(paths, basename(paths))
}

# Each sample's raw stack, as a path such as "f > g"; a place follows its
# function, as in "f@a.R:2".
raw_paths <- function(x) {
  frames <- x$frames
  text <- ifelse(is.na(frames$fun), "", x$functions$name[frames$fun])
  place <- paste0("@", x$files$path[frames$file], ":", frames$line)
  text <- paste0(text, ifelse(is.na(frames$line), "", place))
  path <- text[x$stacks$frame]
  for (stack in which(x$stacks$parent > 0L)) {
    path[[stack]] <- paste(path[[x$stacks$parent[[stack]]]], ">", path[[stack]])
  }
  c("", path)[x$samples$stack + 1L]
}

# Paths over few names, so that they share callers and often recur.
random_paths <- function(count, names = letters[1:4], depth = 9L) {
  replicate(count, {
    paste(sample(names, sample(depth, 1L), TRUE), collapse = " > ")
  })
}

# A profile with a one-second sample for each path, in this order.
profile_from <- function(paths) {
  profile_of(counts = stats::setNames(rep(1L, length(paths)), paths))
}

# The samples of `workers` are those of one other process.
profile_with_workers <- function(main, workers) {
  x <- profile_from(c(main, paste("<workers> >", workers)))
  x$processes <- list(pid = 1:2, worker = c(NA, "1"))
  x$samples$process <- rep(1:2, c(length(main), length(workers)))
  x
}

# For comparing named figures whatever their order.
by_name <- function(values) {
  values[order(names(values), method = "radix")]
}

# How many of the vectors hold each string, by name.
count_holders <- function(vectors) {
  counts <- table(unlist(lapply(vectors, unique)))
  by_name(stats::setNames(as.double(counts), names(counts)))
}

split_paths <- function(paths) {
  strsplit(paths, " > ", fixed = TRUE)
}

# What by_path() should give for stacks of one second each.
expected_totals <- function(stacks) {
  count_holders(lapply(stacks, function(names) {
    Reduce(function(a, b) paste(a, ">", b), names, accumulate = TRUE)
  }))
}
