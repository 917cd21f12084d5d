# A profile as the recorder gives it: a sample of `duration` seconds for each
# path in turn, with any other columns of the samples in `...`.
timed_profile <- function(paths, duration = 1, ..., runs = 1, native = NULL) {
  x <- profile_of(counts = stats::setNames(rep(1, length(paths)), paths))
  columns <- lapply(list(duration = duration, ...), rep_len, length(paths))
  x$samples[names(columns)] <- columns
  process <- sample_column(x, "process")
  x$samples$time <- stats::ave(columns$duration, process, FUN = cumsum)
  workers <- seq_len(max(process) - 1L)
  x$processes <- list(
    pid = 100L + c(0L, workers), worker = c(NA, sprintf("node %d", workers))
  )
  x$functions$library <- unname(c(native, "")[x$functions$name])
  x$info[c("runs", "sampler")] <- list(runs, "proftree")
  x$label <- "job"
  x
}

# Random stacks of the functions a to e, with unequal durations.
random_timed_profile <- function(samples = 200L, ...) {
  paths <- replicate(samples, {
    paste(sample(letters[1:5], sample(5L, 1L), TRUE, 5:1), collapse = " > ")
  })
  timed_profile(paths, round(stats::runif(samples, 2e-4, 3e-3), 6L), ...)
}

profile_in_lanes <- function() {
  timed_profile(
    c("f > wait", "<workers> > g", "<workers> > g > h", "<workers> > g", "f"),
    c(4, 1, 3, 2, 1),
    process = c(1L, 2L, 3L, 2L, 1L)
  )
}

empty_profile <- function() {
  prof_read(local_log("sample.interval=1000"))
}

# The path of an export, which lasts as long as the calling test.
local_export <- function(x, format, env = parent.frame()) {
  prof_write(x, withr::local_tempfile(.local_envir = env), format)
}

export_lines <- function(x, format) {
  readLines(local_export(x, format), encoding = "UTF-8")
}

local_device <- function(width = 7, height = 5, env = parent.frame()) {
  grDevices::pdf(NULL, width, height)
  withr::defer(grDevices::dev.off(), env)
}
