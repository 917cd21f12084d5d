# Reading a log of 235,000 real samples: time against summaryRprof(), proftools
# and profvis, every mode of summary_rprof(), and the extra memory of a read.
suppressMessages(library(proftree))
source(system.file("benchmarks", "common.R", package = "proftree"))

read_and_tabulate <- function(path) {
  x <- prof_read(path)
  list(as.data.frame(x), prof_functions(x))
}

# MB by which the job raises the peak of a new process. Linux only.
extra_memory <- function(path) {
  if (!file.exists("/proc/self/clear_refs")) {
    return(NA_real_)
  }
  child <- bquote({
    suppressMessages(library(proftree))
    job <- .(read_and_tabulate)
    environment(job) <- globalenv()
    peak_growth <- .(peak_growth)
    environment(peak_growth) <- globalenv()
    invisible(c(peak_growth(job(.(real_log(10L)))), gc()))
    cat(peak_growth(job(.(path))) / 1e6)
  })
  as.numeric(run_script(child))
}

# It warns of each name with a space.
time_original <- function(path, memory, lines) {
  suppressWarnings(median_time(summaryRprof(path, 5000, memory, lines), 3L, 2))
}

logs <- c(
  plain = real_log(recorded_samples),
  memory = real_log(recorded_samples, memory = TRUE),
  lines = real_log(recorded_samples, lines = TRUE),
  both = real_log(recorded_samples, memory = TRUE, lines = TRUE)
)

cat("prof_read() + as.data.frame() + prof_functions(); peers as multiples\n")
cat("summaryRprof() is asked for the same data, and then for its defaults\n")
print_rows(lapply(names(logs), function(name) {
  path <- logs[[name]]
  ours <- median_time(read_and_tabulate(path), runs = 15L)
  memory <- if (name %in% c("memory", "both")) "both" else "none"
  lines <- if (name %in% c("lines", "both")) "both" else "hide"
  # The slower peers take too long to time on every log.
  if_plain <- function(seconds) if (name == "plain") seconds else NA
  list(
    log = name, MB = file.size(path) / 1e6, ms = ours * 1e3,
    summaryRprof = time_original(path, memory, lines) / ours,
    its.defaults = time_original(path, "none", "hide") / ours,
    proftools = if_plain(peer_time(proftools::readProfileData(path))) / ours,
    profvis = if_plain(peer_time(profvis::parse_rprof(path), 90)) / ours,
    extra.MB = extra_memory(path)
  )
}))

cat("\nsummary_rprof() against summaryRprof()\n")
modes <- data.frame(
  log = c("plain", "memory", "lines", "lines", "memory", "memory"),
  memory = c("none", "both", "none", "none", "tseries", "stats"),
  lines = c("hide", "hide", "show", "both", "hide", "hide")
)
print_rows(.mapply(dots = modes, MoreArgs = NULL, function(log, memory, lines) {
  path <- logs[[log]]
  ours <- median_time(summary_rprof(path, 5000, memory, lines), runs = 15L)
  theirs <- time_original(path, memory, lines)
  list(
    log = log, memory = memory, lines = lines, ms = ours * 1e3,
    summaryRprof.ms = theirs * 1e3, ratio = theirs / ours
  )
}))
