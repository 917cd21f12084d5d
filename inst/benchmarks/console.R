# The console's views, each as a multiple of the time to read the same log.
source(system.file("benchmarks", "common.R", package = "proftree"))
library(proftree)

# A log whose samples are the lines that `stack(i)` gives.
shaped_log <- function(name, samples, stack) {
  cached_file(paste0("console-", name, ".out"), function(path) {
    set.seed(1L)
    lines <- vapply(seq_len(samples), stack, "")
    writeLines(c("sample.interval=1000", lines), path)
  })
}

frames <- function(ids) {
  paste0("\"f", ids, "\" ", collapse = "")
}

deep_stack <- function(i) {
  frames(sample(4000:5000, 1L):1)
}

logs <- list(
  "200,000 samples" = real_log(),
  "with memory, lines" = real_log(memory = TRUE, lines = TRUE),
  "5,000 deep, 500 samples" = shaped_log("deep", 500L, deep_stack),
  "5,000 deep, 2,000 samples" = shaped_log("deeper", 2000L, deep_stack),
  "all distinct" = shaped_log("distinct", 100000L, function(i) {
    frames(sample(12L, 12L))
  }),
  "100,000 names" = shaped_log("names", 200000L, function(i) {
    frames(c(i %/% 2L + 1L, 0L))
  })
)

rows <- lapply(logs, function(log) {
  x <- prof_read(log)
  read <- median_time(prof_read(log))
  views <- c(
    print = median_time(format(x)),
    summary = median_time(format(summary(x))),
    source = median_time(suppressMessages(capture.output(prof_source(x))))
  )
  c(read = sprintf("%.0f ms", 1000 * read), stats::setNames(
    sprintf("%.0f ms (%.2f)", 1000 * views, views / read), names(views)
  ))
})
print(do.call(rbind, rows), quote = FALSE, right = TRUE)
