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
