# What the benchmarks share; each sources this file from the installed package.
# Inputs are made once and kept in the folder that PROFTREE_BENCH_DIR names.

bench_path <- function(name) {
  folder <- Sys.getenv("PROFTREE_BENCH_DIR", tempdir())
  dir.create(folder, showWarnings = FALSE, recursive = TRUE)
  file.path(folder, name)
}

# The path of a kept file, which `write(path)` makes if it is not there yet.
cached_file <- function(name, write) {
  path <- bench_path(name)
  if (!file.exists(path)) {
    unfinished <- paste0(path, ".", Sys.getpid())
    on.exit(unlink(unfinished))
    run_apart(write(unfinished))
    file.rename(unfinished, path)
  }
  path
}

# In a fork where there are forks. The strings of a large input would leave R's
# tables larger, and so every later collection slower.
run_apart <- function(expr) {
  if (.Platform$OS.type != "unix") {
    return(expr)
  }
  fork <- parallel::mcparallel(is.null(expr), mc.set.seed = FALSE)
  result <- parallel::mccollect(fork)[[1L]]
  if (!is.logical(result)) {
    stop("An input could not be made. ", result)
  }
}

# Median seconds of up to `runs` evaluations; fewer once `budget` is spent.
# `prepare()` runs before each, and is not timed.
median_time <- function(expr, runs = 7L, budget = 3, prepare = list) {
  code <- substitute(expr)
  env <- parent.frame()
  times <- numeric()
  while (length(times) < runs && sum(times) < budget) {
    prepare()
    gc(full = FALSE)
    start <- Sys.time()
    eval(code, env)
    times <- c(times, as.double(Sys.time() - start, units = "secs"))
  }
  stats::median(times)
}

# By how many bytes this process's memory peaks above its present size. Linux
# only. Memory that was freed earlier hides growth, so call it in a new process.
peak_growth <- function(expr) {
  bytes <- function(field) {
    status <- readLines("/proc/self/status")
    1024 * as.numeric(gsub("\\D", "", status[startsWith(status, field)]))
  }
  cat("5", file = "/proc/self/clear_refs")
  before <- bytes("VmRSS")
  force(expr)
  bytes("VmHWM") - before
}

# One timing of `package::f(...)`; NA if it is missing, fails or passes `limit`.
peer_time <- function(expr, limit = 30) {
  on.exit(setTimeLimit())
  tryCatch(
    {
      suppressMessages(loadNamespace(substitute(expr)[[1L]][[2L]]))
      setTimeLimit(elapsed = limit, transient = TRUE)
      suppressWarnings(system.time(expr))[["elapsed"]]
    },
    error = function(condition) NA_real_
  )
}

# Prints lists with the same names as the rows of a table.
print_rows <- function(rows) {
  table <- do.call(rbind, lapply(rows, as.data.frame, check.names = FALSE))
  table[] <- lapply(table, function(column) {
    if (is.numeric(column)) formatC(column, 3L, 1L, "fg") else column
  })
  print(table, row.names = FALSE, width = 120L)
}

# Runs an expression in a new R process and returns what it printed.
run_script <- function(code) {
  script <- tempfile(fileext = ".R")
  on.exit(unlink(script))
  writeLines(deparse(code), script)
  output <- system2(file.path(R.home("bin"), "Rscript"), shQuote(script), TRUE)
  stopifnot(is.null(attr(output, "status")))
  output
}

# Functions of no arguments, each a fraction of a second of ordinary analysis.
workloads <- list(
  glm = function() {
    d <- data.frame(x = stats::rnorm(2e4), g = gl(20L, 1000L))
    d$y <- stats::rbinom(2e4, 1L, stats::plogis(d$x))
    summary(stats::glm(y ~ x + g, stats::binomial(), d))
  },
  lme4 = function() {
    fit <- lme4::lmer(Reaction ~ Days + (Days | Subject), lme4::sleepstudy)
    herds <- lme4::glmer(
      cbind(incidence, size - incidence) ~ period + (1 | herd),
      lme4::cbpp, stats::binomial()
    )
    list(summary(fit), stats::predict(herds))
  },
  ggplot2 = function() {
    columns <- lapply(c(x = "carat", y = "price", colour = "cut"), as.name)
    means <- ggplot2::diamonds |>
      dplyr::group_by(!!columns$colour, !!columns$x, !!as.name("color")) |>
      dplyr::summarise(price = mean(!!columns$y), .groups = "drop")
    grDevices::pdf(NULL)
    on.exit(grDevices::dev.off())
    print(
      ggplot2::ggplot(means, ggplot2::aes(!!!columns)) +
        ggplot2::geom_point() + ggplot2::facet_wrap(~color)
    )
  },
  frames = function() {
    out <- NULL
    for (i in 1:150) {
      out <- rbind(out, datasets::iris[i, ])
    }
    means <- stats::aggregate(. ~ Species, out, mean)
    utils::capture.output(print(merge(out, means, by = "Species")))
  },
  bootstrap = function() {
    replicate(100L, {
      rows <- sample(32L, replace = TRUE)
      stats::coef(stats::lm(mpg ~ wt + hp, datasets::mtcars[rows, ]))
    })
  }
)

# Like most reports, this draws more than it fits.
run_workloads <- function() {
  for (workload in c(workloads, rep(workloads["ggplot2"], 3L))) {
    workload()
  }
}

# Gives a package's functions source references, as installing it with its
# sources would. This changes the namespace, so only a child process calls it.
add_sources <- function(package) {
  namespace <- asNamespace(package)
  is_plain <- function(f) {
    is.function(f) && !is.object(f) && identical(environment(f), namespace)
  }
  functions <- Filter(is_plain, as.list(namespace, sorted = TRUE))
  for (part in split(functions, seq_along(functions) %/% 25L)) {
    name <- sprintf("%s-%s.R", package, make.names(names(part)[[1L]]))
    path <- cached_file(name, function(path) {
      writeLines(unlist(lapply(part, deparse)), path)
    })
    code <- tryCatch(parse(path, keep.source = TRUE), error = function(e) NULL)
    for (i in seq_along(code)) {
      unlockBinding(names(part)[[i]], namespace)
      assign(names(part)[[i]], eval(code[[i]], namespace), namespace)
    }
  }
}

# Writes a log of the workloads with memory, GC and line data.
record_workloads <- function(path, samples) {
  set.seed(1L)
  for (package in c("stats", "lme4", "dplyr", "ggplot2")) {
    add_sources(package)
  }
  # The compiler has done most of its work after this.
  replicate(2L, run_workloads())
  parts <- list()
  while (samples > 0L) {
    part <- proftree::prof_tree(
      run_workloads(),
      interval = 1e-4, times = 1L, verbose = FALSE
    )
    parts <- c(parts, list(part))
    samples <- samples - proftree::prof_info(part)$samples
  }
  x <- do.call(c, parts)
  # Equal lengths give each sample one line, so that none is a copy.
  x$samples$duration <- 1e-4 * (x$samples$duration > 0)
  proftree::prof_write(x, path, "rprof")
}

# Enough for 75 MB even without memory and line data.
recorded_samples <- 235000L

recorded_log <- function() {
  cached_file("real.out", function(path) {
    run_script(bquote({
      Sys.setenv(PROFTREE_BENCH_DIR = .(dirname(path)))
      source(system.file("benchmarks", "common.R", package = "proftree"))
      record_workloads(.(path), recorded_samples + 1000L)
    }))
  })
}

# The path of a log of `samples` samples of the workloads. Past
# `recorded_samples`, the recording starts over.
real_log <- function(samples = 200000L, memory = FALSE, lines = FALSE) {
  name <- sprintf(
    "real-%.0f%s%s.out", samples,
    if (memory) "-memory" else "", if (lines) "-lines" else ""
  )
  cached_file(name, function(path) {
    text <- readLines(recorded_log())
    header <- paste0(
      if (memory) "memory profiling: ", "GC profiling: ",
      if (lines) "line profiling: ", sub(".* ", "", text[[1L]])
    )
    files <- if (lines) text[startsWith(text, "#File")]
    text <- text[startsWith(text, ":") & grepl("\"", text, fixed = TRUE)]
    text <- utils::head(text, samples)
    if (!memory) text <- sub("^[:0-9]*:", "", text, perl = TRUE)
    if (!lines) text <- gsub("[0-9]+#[0-9]+ ", "", text, perl = TRUE)
    writeLines(c(header, files, rep_len(text, samples)), path)
  })
}
