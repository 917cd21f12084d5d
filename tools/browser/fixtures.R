# Writes the pages that the browser checks open, each beside the figures that
# the package's own tables give for it. Usage: Rscript fixtures.R folder
library(proftree, warn.conflicts = FALSE)
here <- dirname(normalizePath(
  sub("--file=", "", grep("^--file=", commandArgs(), value = TRUE))
))
setwd(commandArgs(trailingOnly = TRUE)[[1L]])

# A profile from counts of one-second samples, as in c("f > g" = 2, f = 1).
profile_of <- function(counts, label) {
  frames <- strsplit(names(counts), " > ", fixed = TRUE)
  lines <- vapply(frames, function(names) {
    paste0("\"", rev(names), "\" ", collapse = "")
  }, "")
  log <- tempfile()
  header <- "GC profiling: sample.interval=1000000"
  writeLines(enc2utf8(c(header, rep(lines, counts))), log, useBytes = TRUE)
  x <- prof_read(log)
  x$label <- label
  x
}

tables_of <- function(x) {
  list(
    tree = as.data.frame(x),
    inverted = as.data.frame(prof_invert(x)),
    functions = prof_functions(x),
    calls = prof_calls(x),
    samples = prof_samples(x)[c("time", "duration", "id")],
    lines = suppressMessages(prof_lines(x))
  )
}

save_json <- function(value, name) {
  jsonlite::write_json(
    value, paste0(name, ".json"), digits = NA, na = "null", auto_unbox = TRUE
  )
}

save_fixture <- function(x, name, extra = list()) {
  prof_write(x, paste0(name, ".html"))
  views <- list(
    folded = x,
    unsimplified = update(x, simplify = FALSE),
    uncollapsed = update(x, collapse.recursion = FALSE),
    raw = update(x, simplify = FALSE, collapse.recursion = FALSE),
    withoutNative = update(x, native = FALSE),
    cpu = if (!is.na(prof_info(x)$cpu)) update(x, real.time = FALSE)
  )
  save_json(lapply(c(Filter(length, views), extra), tables_of), name)
}

# Real code, recorded.
source(file.path(here, "workload.R"), keep.source = TRUE)
recorded <- prof_tree(report(), times = 2L)
save_fixture(recorded, "recorded")
save_fixture(prof_focus(recorded, "bootstrap"), "focused")

# Known figures: 20 s in which `load` waits, and `solve` calls native code.
known <- profile_of(label = "known", c(
  "main > load > Sys.sleep" = 4, "main > fit > solve > dgesv" = 6,
  "main > fit > <GC>" = 2, "main > fit" = 2, "main > plot > solve" = 2,
  "main > fit > solve" = 2, "main > walk > walk > walk" = 2
))
known$functions$library[known$functions$name == "dgesv"] <- "liblapack.so"
known$samples$cpu <- rep(c(0, 1), c(4L, 16L))
known$samples$waiting <- known$samples$cpu == 0
known$samples$alloc <- rep(c(0, 1e6), c(12L, 8L))
save_fixture(known, "known", list(range = prof_filter(known, time = c(5, 15))))
saveRDS(known, "known.rds")
prof_write(prof_invert(update(known, real.time = FALSE)), "preset.html")

# The main process waits 4 s for workers that are busy for 4 s and 2 s.
workers <- profile_of(label = "parallel", c(
  "map > wait" = 4, "<workers> > task > fit" = 4, "<workers> > task" = 2
))
workers$samples$process <- rep(1:3, c(4L, 4L, 2L))
workers$samples$time <- c(1, 2, 3, 4, 1, 2, 3, 4, 2, 3)
workers$processes <- list(pid = 1:3, worker = c(NA, "node 1", "node 2"))
save_fixture(workers, "workers")

odd_names <- c(
  "__proto__", "toString", "constructor", "</script>", "<!--<script>",
  "<b>bold</b>", "&amp;", "${x}`", "a\\b", "caf\u00e9 \u4e2d \U1f600"
)
odd <- profile_of(stats::setNames(rep(1, 10L), odd_names), "</title></script>")
odd$files <- list(
  path = "<i>a</i>.R", text = list(odd_names), owner = list(NULL)
)
odd$frames$file[] <- 1L
odd$frames$line <- seq_along(odd$frames$line)
save_fixture(odd, "odd")
saveRDS(odd, "odd.rds")

deep <- paste(paste0("f", 1:5000), collapse = " > ")
prof_write(profile_of(stats::setNames(1, deep), "deep"), "deep.html")
prof_write(prof_filter(known, time = c(100, 101)), "empty.html")

before <- c("main > fit > solve" = 600, "main > copy" = 300, main = 100)
after <- c("main > fit > solve" = 600, "main > Sys.sleep" = 900, main = 100)
difference <- prof_diff(profile_of(before, "f()"), profile_of(after, "g()"))
prof_write(difference, "difference.html")

three <- prof_compare(
  a = Sys.sleep(0.01), b = Sys.sleep(0.02), c = Sys.sleep(0.05), times = 5L
)
prof_write(three, "three.html")
save_json(list(folded = list(functions = as.data.frame(three))), "three")

htmlwidgets::saveWidget(prof_view(known), "widget.html")
invisible(file.copy(file.path(here, "document.Rmd"), "."))
rmarkdown::render("document.Rmd", quiet = TRUE)
