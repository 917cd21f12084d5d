# Sets what the console can show, until the calling test ends.
local_console <- function(unicode = FALSE, colour = FALSE, links = FALSE,
                          env = parent.frame()) {
  if (unicode) {
    testthat::skip_if_not(l10n_info()[["UTF-8"]])
  }
  withr::local_options(
    cli.unicode = unicode, cli.num_colors = if (colour) 256L else 1L,
    cli.hyperlink = links, cli.width = 80L,
    .local_envir = env
  )
  withr::local_envvar(
    LINES = NA, R_CLI_HYPERLINK_MODE = NA,
    .local_envir = env
  )
}

# The printed tree's rows, without the header, the titles and the footer.
printed_rows <- function(x, ...) {
  lines <- format(x, ...)
  lines[grepl("^[ 0-9]* ?<?[0-9][0-9.,]* [a-z]+ ", lines) &
          cumsum(lines == "") > 0L]
}

# Those rows' right sides.
printed_names <- function(x, ...) {
  figures <- "^( *<?[0-9][0-9.,]*(%| m?s| .?B)?)+ +"
  sub(figures, "", printed_rows(x, ...), perl = TRUE)
}

# All printed text on one line, however it was wrapped.
printed_text <- function(x, ...) {
  gsub(" +", " ", paste(format(x, ...), collapse = " "))
}

listing_of <- function(x, ...) {
  utils::capture.output(prof_source(x, ...))
}

# Moves the samples under `<workers>` to a process of their own.
with_worker_process <- function(x) {
  is_worker <- startsWith(prof_samples(x)$stack, "<workers>")
  x$samples$process <- 1L + is_worker
  x$processes <- list(pid = 1:2, worker = c(NA, "worker 1"))
  x
}

# Two runs of a loop with every measure, its lines and their text.
slow_loop_profile <- function() {
  stacks <- c(
    '"rbind" 1#6 "slow_loop" ' = 313, '"<GC>" "rbind" 1#6 "slow_loop" ' = 41,
    '"download.file" 1#2 "slow_loop" ' = 119, '1#4 "slow_loop" ' = 6,
    '"[.data.frame" 1#5 "slow_loop" ' = 88, '"nrow" 1#4 "slow_loop" ' = 2,
    '"sort" 1#14 "slow_loop" ' = 62
  )
  x <- prof_read(local_log(c(
    "GC profiling: line profiling: sample.interval=1000", "#File 1: jobs.R",
    rep(names(stacks), 2 * stacks)
  )))
  kind <- rep(seq_along(stacks), 2 * stacks)
  x$samples$cpu <- x$samples$duration * (kind != 3L)
  x$samples$alloc <- (c(120e6, 0, 0, 0, 27e6, 0, 17e6) / stacks)[kind]
  x$samples$alloc <- unname(x$samples$alloc)
  x$samples[c("small", "large", "nodes")] <- list(rep(2e7, length(kind)))
  x$info[c("runs", "sampler", "memory")] <- list(2, "proftree", "counted")
  x$label <- "slow_loop()"
  x$files$text[[1L]] <- c(
    "slow_loop <- function(df, url) {", "  download.file(url, tmp)",
    "  out <- NULL", "  for (i in 1:nrow(df)) {", "\trow <- df[i, ]",
    "\tout <- rbind(out, row)", "  }", sprintf("  # note %d", 1:6),
    "  sort(out$x)", "}"
  )
  x
}

# A random tree with long chains, odd names, lines and, at times, workers.
random_console_profile <- function(names) {
  paths <- list(character())
  for (i in seq_len(sample(60L, 1L))) {
    base <- paths[[sample(length(paths), 1L)]]
    base <- base[seq_len(sample(length(base) + 1L, 1L) - 1L)]
    paths[[i + 1L]] <- c(base, sample(names, sample(12L, 1L), TRUE))
  }
  has_workers <- stats::runif(1L) < 0.3
  lines <- vapply(paths[-1L], function(path) {
    site <- sprintf("1#%d ", sample(3L, length(path), TRUE))
    site[stats::runif(length(path)) < 0.7] <- ""
    top <- if (has_workers && stats::runif(1L) < 0.5) "\"<workers>\" "
    paste(c(rev(paste0(site, "\"", path, "\" ")), top), collapse = "")
  }, "")
  x <- prof_read(local_log(c(
    "line profiling: sample.interval=1000000",
    paste0("#File 1: ", sample(names, 1L), ".R"),
    rep(lines, ceiling(stats::rexp(length(lines))^3))
  )))
  x$files$text[] <- list(strrep(sample(names, 3L), 9L))
  x$label <- strrep(sample(names, 1L), 20L)
  x$samples$alloc <- round(stats::rexp(length(x$samples$stack)) * 1e6)
  x$samples$cpu <- round(stats::runif(length(x$samples$stack)))
  if (has_workers) with_worker_process(x) else x
}
