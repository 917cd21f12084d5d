# Every function that takes a profile or a log, on small, large and odd inputs,
# beside the peers and the cost of merely reading the file. It takes up to five
# minutes. Arguments choose shapes and leave out the peers:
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
    update = update(x, simplify = FALSE),
    prof_invert = as.data.frame(prof_invert(x)),
    prof_focus = prof_focus(x, hottest),
    prof_filter = prof_filter(x, drop = hottest),
    window = prof_filter(x, time = c(0, prof_info(x)$wall / 2)),
    c = c(x, x),
    print = utils::capture.output(print(x)),
    summary = format(summary(x)),
    prof_source = utils::capture.output(print(prof_source(x))),
    plot = plot(x),
    prof_view = prof_view(x),
    prof_diff = format(prof_diff(x, x))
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

time_jobs <- function(path) {
  x <- prof_read(path)
  functions <- prof_functions(x)
  inputs <- list2env(list(
    path = path, x = x, out = tempfile(),
    hottest = functions$name[[which.max(functions$total)]]
  ))
  on.exit(unlink(inputs$out))
  vapply(jobs, function(job) {
    timing <- bquote(median_time(.(job), runs = 5L, budget = 0.3))
    suppressMessages(eval(timing, inputs))
  }, 0)
}

# Peers that fail or pass the limit give NA.
time_peers <- function(path, ours) {
  vapply(peers, function(peer) eval(bquote(peer_time(.(peer), 6))), 0) / ours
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

times <- vapply(paths, time_jobs, numeric(length(jobs)))
print_matrix(
  "Milliseconds (`file` is wc -l or gzip -t; the last eight are prof_write())",
  rbind(MB = file.size(paths) / 1e6, times * 1e3)
)
read <- times["prof_read", ]
ratios <- rbind(`prof_read / file` = read / times["file", ])
if (!"--alone" %in% arguments) {
  ours <- read + times["prof_functions", ]
  ratios <- rbind(ratios, mapply(time_peers, paths, ours))
}
print_matrix(
  "Peers over prof_read() + prof_functions(); NA failed or passed 6 s", ratios
)

cat("\nSlower than the read, and by how many times\n")
for (shape in setdiff(names(paths), "tiny")) {
  ratio <- sort(times[-(1:3), shape] / times["prof_read", shape], TRUE)
  slower <- sprintf("%s=%.1f", names(ratio), ratio)[ratio > 1]
  writeLines(strwrap(toString(slower), 100L, initial = sprintf("%-9s", shape),
    prefix = strrep(" ", 9L)
  ))
}

if (all(c("real", "2M") %in% names(paths))) {
  growth <- sort(times[, "2M"] / times[, "real"], TRUE)
  cat("\nTen times the samples, at worst:")
  cat(sprintf(" %s=%.1f", names(growth), growth)[1:5], "\n")
}
