# Every function that takes a profile or a log, on small, large and odd inputs,
# beside the peers and the cost of merely reading or writing the file. It takes
# up to ten minutes. Arguments choose shapes and leave out the peers:
#   Rscript wide.R deep names --alone
suppressMessages(library(proftree))
source(system.file("benchmarks", "common.R", package = "proftree"))

# A log of the stacks that `make()` returns.
made_log <- function(name, make) {
  cached_file(paste0(name, ".out"), function(path) {
    set.seed(1L)
    writeLines(c("line profiling: sample.interval=1000", make()), path)
  })
}

random_stacks <- function(frames, samples, depth) {
  do.call(paste0, replicate(depth, sample(frames, samples, TRUE), FALSE))
}

quoted <- function(count) sprintf("\"function_%d\" ", seq_len(count))

source_files <- function(count) {
  paths <- bench_path(sprintf("file-%d.R", seq_len(count)))
  for (i in seq_len(count)) {
    body <- sprintf("  x <- step(x, %d)", 1:20)
    writeLines(c(sprintf("f%d <- function(x) {", i), body, "}"), paths[[i]])
  }
  paths
}

distinct_log <- function(samples) {
  made_log(paste0("distinct-", samples), function() {
    random_stacks(quoted(500L), samples, 12L)
  })
}

shapes <- list(
  tiny = function() real_log(100L),
  real = function() real_log(),
  full = function() real_log(memory = TRUE, lines = TRUE),
  `2M` = function() real_log(2e6),
  distinct = function() distinct_log(200000L),
  deep = function() {
    made_log("deep", function() {
      frames <- quoted(5000L)
      stacks <- vapply(1:100, function(i) {
        paste(frames[i:5000], collapse = "")
      }, "")
      sample(stacks, 1000L, TRUE)
    })
  },
  names = function() {
    made_log("names", function() {
      paste0(rep(quoted(100000L), 2L), random_stacks(quoted(3L), 200000L, 8L))
    })
  },
  files = function() {
    made_log("files", function() {
      file <- rep(1:1000, each = 20L)
      frames <- sprintf("%d#%d \"f%d\" ", file, 2:21, file)
      c(
        sprintf("#File %d: %s", 1:1000, source_files(1000L)),
        sample(random_stacks(frames, 10000L, 10L), 200000L, TRUE)
      )
    })
  },
  gzip = function() {
    cached_file("real.out.gz", function(path) {
      connection <- gzfile(path, "w")
      on.exit(close(connection))
      writeLines(readLines(real_log()), connection)
    })
  }
)

formats <- c(
  "html", "speedscope", "chrome", "rprof", "pprof", "folded", "callgrind", "dot"
)

jobs <- c(
  alist(
    file = read_bytes(path),
    prof_read = prof_read(path),
    summary_rprof = summary_rprof(path),
    as.data.frame = as.data.frame(x),
    prof_functions = prof_functions(x),
    prof_calls = prof_calls(x),
    prof_lines = prof_lines(x),
    prof_samples = prof_samples(x),
    prof_info = prof_info(x),
    prof_workers = prof_workers(x),
    update = update(x, simplify = FALSE),
    prof_invert = as.data.frame(prof_invert(x)),
    prof_focus = prof_focus(x, hottest),
    prof_filter = prof_filter(x, drop = hottest),
    window = prof_filter(x, time = c(0, prof_info(x)$wall / 2)),
    c = c(x, x),
    print = utils::capture.output(print(x)),
    summary = format(summary(x)),
    prof_source = utils::capture.output(prof_source(x)),
    plot = plot(x),
    plot_time = plot(x, "time"),
    plot_memory = plot(x, "memory"),
    prof_view = prof_view(x),
    prof_diff = prof_diff(x, x),
    diff_print = format(difference),
    diff_table = as.data.frame(difference),
    diff_plot = plot(difference),
    diff_view = prof_view(difference)
  ),
  sapply(formats, function(format) bquote(prof_write(x, out, .(format))))
)

peers <- alist(
  summaryRprof = utils::summaryRprof(path),
  proftools = proftools::funSummary(proftools::readProfileData(path)),
  profvis = profvis::profvis(prof_input = path),
  debrief = debrief::pv_self_time(profvis::profvis(prof_input = path))
)

# The least that any reader must do: find the lines, decompressing if need be.
# Starting the program adds a few milliseconds.
read_bytes <- function(path) {
  command <- if (endsWith(path, ".gz")) "gzip -t %s" else "wc -l %s"
  system(sprintf(command, shQuote(path)), ignore.stdout = TRUE)
}

# The least that any writer must do.
write_bytes <- function(path, size) {
  block <- raw(2^18)
  connection <- file(path, "wb")
  on.exit(close(connection))
  for (i in seq_len(size %/% length(block))) {
    writeBin(block, connection)
  }
  writeBin(raw(size %% length(block)), connection)
}

job_inputs <- function(path) {
  x <- prof_read(path)
  functions <- prof_functions(x)
  list(
    path = path, x = x, out = tempfile(), difference = prof_diff(x, x),
    hottest = functions$name[[which.max(functions$total)]]
  )
}

# Each job's seconds, or NA if the log lacks what it shows. Then for each export
# its size, and the seconds that so many zeros take. Files are new: to replace
# one, some file systems wait for the disk.
time_jobs <- function(path) {
  inputs <- job_inputs(path)
  on.exit(unlink(inputs$out))
  time <- function(job) {
    tryCatch(
      suppressMessages(median_time(
        eval(job, inputs), 5L, budget = 4, function() unlink(inputs$out)
      )),
      proftree_error_not_recorded = function(condition) NA_real_
    )
  }
  vapply(jobs, function(job) {
    seconds <- time(job)
    size <- file.size(inputs$out)
    zeros <- if (is.na(size)) NA else time(bquote(write_bytes(out, .(size))))
    c(seconds = seconds, size = size, zeros = zeros)
  }, numeric(3L))
}

# Each job's peak memory in MB, in a fork of a process that has only its inputs.
job_memory <- function(path) {
  saved <- tempfile()
  on.exit(unlink(saved))
  saveRDS(job_inputs(path), saved, compress = FALSE)
  measured <- jobs[!names(jobs) %in% c("file", "plot_memory")]
  bytes <- run_script(bquote({
    suppressMessages(library(proftree))
    source(system.file("benchmarks", "common.R", package = "proftree"))
    inputs <- readRDS(.(saved))
    grDevices::pdf(NULL)
    for (job in .(as.expression(unname(measured)))) {
      fork <- parallel::mcparallel(
        peak_growth(suppressMessages(eval(job, inputs)))
      )
      writeLines(format(parallel::mccollect(fork)[[1L]]))
    }
  }))
  stats::setNames(as.numeric(bytes) / 1e6, names(measured))
}

# Peers that fail or pass the limit give NA.
time_peers <- function(path, ours) {
  limits <- ifelse(names(peers) == "summaryRprof", 20, 6)
  time <- function(peer, limit) eval(bquote(peer_time(.(peer), .(limit))))
  mapply(time, peers, limits) / ours
}

print_matrix <- function(title, values) {
  cat("\n", title, "\n", sep = "")
  print(noquote(formatC(signif(values, 2L), 2L, 1L, "fg")), right = TRUE)
}

arguments <- commandArgs(TRUE)
chosen <- intersect(arguments, names(shapes))
paths <- vapply(if (length(chosen)) shapes[chosen] else shapes, \(f) f(), "")
grDevices::pdf(NULL)
options(width = 120L)

results <- lapply(paths, time_jobs)
figures <- function(row) sapply(results, function(result) result[row, ])
times <- figures("seconds")
print_matrix(
  "Milliseconds (`file` is wc -l or gzip -t; the last eight are prof_write())",
  rbind(MB = file.size(paths) / 1e6, times * 1e3)
)
print_matrix("Exports, in MB", figures("size")[formats, , drop = FALSE] / 1e6)
print_matrix(
  "Milliseconds to write as many zeros",
  figures("zeros")[formats, , drop = FALSE] * 1e3
)
read <- times["prof_read", ]
ratios <- rbind(`prof_read / file` = read / times["file", ])
if (!"--alone" %in% arguments) {
  ours <- read + times["prof_functions", ]
  ratios <- rbind(ratios, mapply(time_peers, paths, ours))
}
print_matrix(
  "Peers over prof_read() + prof_functions(); NA failed or timed out", ratios
)

cat("\nSlower than the read, and by how many times\n")
for (shape in setdiff(names(paths), "tiny")) {
  ratio <- sort(times[-(1:3), shape] / times["prof_read", shape], TRUE)
  slower <- sprintf("%s=%.1f", names(ratio), ratio)[ratio > 1]
  writeLines(strwrap(toString(slower), 100L, initial = sprintf("%-9s", shape),
    prefix = strrep(" ", 9L)
  ))
}

print_growth <- function(what, small, large) {
  growth <- sort(large / small, TRUE)
  cat("Ten times the samples, ", what, " at worst:", sep = "")
  cat(sprintf(" %s=%.1f", names(growth), growth)[1:5], "\n")
}

if (all(c("real", "2M") %in% names(paths))) {
  cat("\n")
  print_growth("time", times[, "real"], times[, "2M"])
  if (file.exists("/proc/self/clear_refs")) {
    memory <- sapply(paths[c("real", "2M")], job_memory)
    # Less than this can hide in pages that the process already has.
    resolution <- 2
    print_growth("memory", pmax(memory[, "real"], resolution), memory[, "2M"])
    print_matrix("Peak memory beyond the inputs, in MB", memory)
  }
}
