plain <- "sample.interval=20000"
with_lines <- paste("line profiling:", plain)
with_memory <- paste("memory profiling:", plain)

# A temporary file of exactly these strings and raw vectors.
local_bytes <- function(..., env = parent.frame()) {
  path <- withr::local_tempfile(.local_envir = env)
  bytes <- lapply(list(...), function(x) if (is.raw(x)) x else charToRaw(x))
  writeBin(c(raw(), unlist(bytes)), path)
  path
}

read_raw <- function(file) {
  read_logs(file)$profile
}

# Everything but the label, which names the file.
content <- function(x) {
  unclass(x)[names(x) != "label"]
}

varied_log <- c(
  "memory profiling: GC profiling: line profiling: sample.interval=1000",
  "#File 1: dir/a b.R",
  ":1:20:300:0:\"<GC>\" 1#2 \"f\" 1#5 \"g\" 1#9 ",
  ":2:10:356:1:",
  "#File 2: ",
  ":2:30:356:1:\"two\nlines\" 2#1 \"f\" 1#5 \"g\" 1#9 ",
  with_lines, "#File 1: b.R", "1#2 \"f\" ", "\"x[[\"a b\"]]\" "
)
