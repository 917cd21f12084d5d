# Times plot() and prof_write() on real and on awkward profiles, beside reading
# the log with prof_read() and with summaryRprof().
library(proftree, warn.conflicts = FALSE)
source(system.file("benchmarks", "common.R", package = "proftree"))

random_log <- function(name, samples, depth, names) {
  cached_file(name, function(path) {
    set.seed(1L)
    frames <- sprintf("\"f%d\" ", seq_len(names))
    stacks <- do.call(paste0, lapply(seq_len(depth), function(level) {
      sample(frames, samples, replace = TRUE)
    }))
    writeLines(c("sample.interval=1000", stacks), path)
  })
}

deep_log <- function() {
  cached_file("pictures-deep.out", function(path) {
    set.seed(1L)
    frames <- sprintf("\"f%d\" ", 5000:1)
    stacks <- vapply(sample(500L, 1000L, replace = TRUE), function(first) {
      paste(frames[first:5000], collapse = "")
    }, "")
    writeLines(c("sample.interval=1000", stacks), path)
  })
}

# Unequal samples and both clocks, as prof_tree() records them.
as_recorded <- function(x) {
  set.seed(1L)
  count <- length(x$samples$stack)
  x$samples$duration <- stats::runif(count, 0.0005, 0.0015)
  x$samples$time <- cumsum(x$samples$duration)
  x$samples$cpu <- x$samples$duration * (stats::runif(count) < 0.95)
  x
}

time_plot <- function(type, x) {
  if (type == "memory" && is.null(x$samples$small)) {
    return(NA_real_)
  }
  path <- tempfile(fileext = ".png")
  on.exit(unlink(path))
  median_time(budget = 1, {
    grDevices::png(path, 1000, 700)
    plot(x, type)
    grDevices::dev.off()
  })
}

time_export <- function(format, x) {
  path <- tempfile()
  on.exit(unlink(path))
  seconds <- median_time(prof_write(x, path, format), budget = 1)
  c(seconds, file.size(path))
}

formats <- c(
  "rprof", "speedscope", "chrome", "pprof", "folded", "callgrind", "dot"
)

measure <- function(x, log = NULL) {
  exports <- vapply(formats, time_export, c(0, 0), x)
  plots <- vapply(c("icicle", "time", "memory"), time_plot, 0, x)
  reading <- if (is.null(log)) NA else median_time(prof_read(log), budget = 1)
  list(
    sizes = exports[2L, ],
    seconds = c(prof_read = reading, plots, exports[1L, ])
  )
}

logs <- list(
  `200k` = real_log(memory = TRUE, lines = TRUE),
  distinct = random_log("pictures-distinct.out", 2e5, 8L, 50L),
  names = random_log("pictures-names.out", 1e5, 3L, 1e5),
  deep = deep_log()
)
real <- as_recorded(prof_read(logs[[1L]]))
results <- c(
  list(
    tiny = measure(prof_filter(real, time = c(0, 0.1))),
    `200k` = measure(real, logs[[1L]]),
    `2M` = measure(do.call(c, rep(list(real), 10L)))
  ),
  lapply(logs[-1L], function(log) measure(as_recorded(prof_read(log)), log))
)
seconds <- sapply(results, `[[`, "seconds")
plain <- real_log()
baseline <- median_time(utils::summaryRprof(plain), runs = 1L)

cat("Milliseconds. Plots include a 1000 x 700 PNG device.\n")
print(cbind(
  round(seconds * 1e3),
  `2M / 200k` = round(seconds[, "2M"] / seconds[, "200k"], 1L),
  `summaryRprof / 200k` = round(baseline / seconds[, "200k"], 1L)
), na.print = "")
cat(sprintf("summaryRprof() of 200k: %.0f ms\n\nMegabytes:\n", baseline * 1e3))
print(round(sapply(results, `[[`, "sizes") / 1e6, 1L))
