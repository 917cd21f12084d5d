# Writes sample profiles in every format into the folder given, each with the
# times that a reader should find, and what R's own readers do find.
library(proftree, warn.conflicts = FALSE)
folder <- commandArgs(trailingOnly = TRUE)[[1L]]

# Recursion, awkward names, a native function, unequal samples and two runs.
awkward_profile <- function() {
  names <- c(
    "f", "g", "[<-.data.frame", "<Anonymous>", "a;b", "step 2", "(1) odd",
    "caf\u00e9", "q\"\\", "dgemm_"
  )
  set.seed(1L)
  lines <- replicate(2000L, {
    stack <- sample(names, sample(6L, 1L), replace = TRUE, prob = 10:1)
    paste0("\"", stack, "\" ", collapse = "")
  })
  log <- file.path(folder, "awkward")
  writeLines(c("sample.interval=1000", enc2utf8(lines)), log, useBytes = TRUE)
  x <- prof_read(log)
  x$samples$duration <- stats::runif(2000L, 2e-4, 4e-3)
  x$samples$time <- cumsum(x$samples$duration)
  x$functions$library[x$functions$name == "dgemm_"] <- "libblas.so"
  c(x, x)
}

recorded_profile <- function() {
  script <- file.path(folder, "job.R")
  writeLines(c(
    "job <- function() {",
    "  for (i in 1:60) try(summary(lm(mpg ~ ., mtcars)))",
    "  Sys.sleep(0.1)",
    "}"
  ), script)
  source(script, keep.source = TRUE)
  prof_tree(match.fun("job")(), times = 3L)
}

forked_profile <- function() {
  fit <- function(count) for (i in seq_len(count)) lm(mpg ~ ., datasets::mtcars)
  prof_tree(parallel::mclapply(c(50L, 100L), fit, mc.cores = 2L), times = 1L)
}

times_table <- function(name, self, total) {
  data.frame(name = name, self = self * 1e3, total = total * 1e3)
}

# Milliseconds per run of each function, and of all together.
expected_times <- function(x, ...) {
  functions <- prof_functions(update(x, ...))
  rows <- which(as.logical(functions$native))
  functions$name[rows] <- sprintf(
    "%s [%s]", functions$name[rows], functions$library[rows]
  )
  times_table(functions$name, functions$self, functions$total)
}

summary_times <- function(log) {
  table <- utils::summaryRprof(log)$by.total
  name <- sub("^\"(.*)\"$", "\\1", rownames(table))
  times_table(name, table$self.time, table$total.time)
}

profvis_times <- function(log) {
  parsed <- profvis::parse_rprof(log)
  # profvis adds a frame for an innermost line, named after its code.
  frames <- parsed$prof[parsed$prof$label %in% prof_read(log)$functions$name, ]
  seconds <- function(rows) {
    c(table(factor(frames$label[rows], unique(frames$label)))) *
      parsed$interval / 1e3
  }
  times_table(
    unique(frames$label), seconds(!duplicated(frames$time)),
    seconds(!duplicated(frames[c("time", "label")]))
  )
}

proftools_times <- function(log) {
  data <- proftools::readProfileData(log)
  table <- proftools::funSummary(data, value = "hits", srclines = FALSE)
  names <- trimws(table$fun)
  # Its table miscounts self time where functions recur, on any log.
  leaves <- vapply(data$stacks, utils::tail, "", 1L)
  self <- tapply(data$counts, factor(leaves, names), sum, default = 0)
  seconds <- data$interval / 1e6
  times_table(names, c(self) * seconds, table$total.hits * seconds)
}

# R's readers cannot take every name, and proftools sets collections aside.
read_log <- function(x, path) {
  x$functions$name <- gsub("[ \"\\\\]", "_", x$functions$name)
  log <- prof_write(prof_filter(x, drop = "<GC>"), paste0(path, ".Rprof"))
  list(
    expected = expected_times(
      prof_filter(x, drop = "<GC>"),
      simplify = FALSE, collapse.recursion = FALSE
    ),
    interval = prof_info(prof_read(log))$interval * 1e3,
    summaryRprof = summary_times(log), profvis = profvis_times(log),
    proftools = proftools_times(log),
    prof_read = expected_times(
      prof_read(log),
      simplify = FALSE, collapse.recursion = FALSE
    )
  )
}

export <- function(x, name) {
  path <- file.path(folder, name)
  endings <- c(
    "speedscope.json", "trace.json", "pprof", "folded", "callgrind", "dot"
  )
  for (ending in endings) {
    prof_write(x, paste0(path, ".", ending))
  }
  has_workers <- "<workers>" %in% x$functions$name
  main <- prof_filter(x, drop = "<workers>")
  list(
    name = name, path = path, runs = prof_info(x)$runs,
    main = expected_times(main),
    workers = if (has_workers) expected_times(prof_focus(x, "<workers>")),
    log = read_log(main, path)
  )
}

profiles <- list(
  awkward = awkward_profile(), recorded = recorded_profile(),
  forked = forked_profile()
)
jsonlite::write_json(
  unname(Map(export, profiles, names(profiles))),
  file.path(folder, "cases.json"),
  auto_unbox = TRUE, digits = NA, null = "null", rownames = FALSE
)
