# The viewer's page: its size, the time to write it, and in Chromium the time to
# first paint and to respond, beside summaryRprof() and profvis. The browser's
# figures need the source tree as the working directory, after `npm ci`.
suppressMessages(library(proftree))
source(system.file("benchmarks", "common.R", package = "proftree"))

# Milliseconds by name; none if the browser is missing or takes over a minute.
browser_times <- function(tool, page) {
  script <- file.path("tools", "browser", "timing.js")
  output <- if (file.exists(script)) {
    arguments <- c(script, tool, shQuote(page))
    suppressWarnings(system2("node", arguments, stdout = TRUE))
  }
  if (length(output) == 1L) jsonlite::fromJSON(output) else list(paint = NA)
}

# A profile whose frames are drawn at random from `names` functions.
random_profile <- function(samples, depth, names) {
  name <- sprintf("viewer-%.0f-%d-%.0f.out", samples, depth, names)
  write <- function(path) {
    set.seed(1L)
    frames <- sprintf("\"function_%d\" ", sample(names, samples * depth, TRUE))
    stacks <- do.call(paste0, unname(split(frames, seq_len(depth))))
    writeLines(c("sample.interval=1000", stacks), path)
  }
  prof_read(cached_file(name, write)) # nolint: object_usage_linter.
}

# As the package's own sampler gives them: no two samples equally long.
with_clocks <- function(x) {
  set.seed(1L)
  count <- length(x$samples$stack)
  x$samples$duration <- stats::runif(count, 5e-4, 1.5e-3)
  x$samples$time <- cumsum(x$samples$duration)
  x$samples$cpu <- x$samples$duration * stats::runif(count, 0.98, 1)
  x
}

shapes <- alist(
  tiny = prof_read(real_log(100L)),
  real = prof_read(real_log()),
  full = with_clocks(prof_read(real_log(memory = TRUE, lines = TRUE))),
  `2M` = with_clocks(prof_read(real_log(2e6))),
  distinct = random_profile(2e5, 12L, 500),
  deep = random_profile(200, 5000L, 500),
  names = random_profile(1e5, 3L, 1e5)
)

page <- tempfile(fileext = ".html")
rows <- lapply(names(shapes), function(shape) {
  x <- eval(shapes[[shape]])
  write <- median_time(prof_write(x, page), runs = 5L)
  row <- list(
    shape = shape, MB = file.size(page) / 1e6, write = write * 1e3, paint = NA,
    zoom = NA, timeline = NA, timeline.zoom = NA, unfold = NA, functions = NA
  )
  utils::modifyList(row, browser_times("proftree", page))
})
cat("Milliseconds. A response includes up to 17 of waiting for its frame.\n")
print_rows(rows)

real <- rows[[match("real", names(shapes))]]
peer <- median_time(summaryRprof(real_log())) * 1e3
cat(sprintf(
  "\nsummaryRprof(): %.0f ms, %.0f times as long as writing the page\n",
  peer, peer / real$write
))

if (requireNamespace("profvis", quietly = TRUE)) {
  peer_page <- cached_file("profvis.html", function(path) {
    widget <- profvis::profvis(prof_input = real_log())
    htmlwidgets::saveWidget(widget, path, FALSE, libdir = "profvis")
  })
  paint <- browser_times("profvis", peer_page)$paint
  cat(sprintf("profvis: %.0f MB, ", file.size(peer_page) / 1e6))
  cat(if (is.na(paint)) "failed, or no paint in 60 s\n" else sprintf(
    "first paint in %.0f ms, %.0f times as long\n", paint, paint / real$paint
  ))
}
