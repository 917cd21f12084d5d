# A profile from one-second samples such as "f:2 > g > h:7", in which f is at
# line 2 of `path`. ":5" is top-level code.
profile_at <- function(paths, path = "missing.R") {
  lines <- vapply(strsplit(paths, " > ", fixed = TRUE), function(frames) {
    name <- sub(":[0-9]+$", "", frames)
    line <- substring(frames, nchar(name) + 2L)
    paste0(
      rev(paste0(
        ifelse(nzchar(line), paste0("1#", line, " "), ""),
        ifelse(nzchar(name), paste0("\"", name, "\" "), "")
      )),
      collapse = ""
    )
  }, "")
  prof_read(local_log(c(
    "line profiling: sample.interval=1000000", paste("#File 1:", path), lines
  )))
}

# A temporary R file, which lasts as long as the calling test.
local_source <- function(lines, env = parent.frame(), name = "a.R") {
  path <- file.path(withr::local_tempdir(.local_envir = env), name)
  writeLines(lines, path, useBytes = TRUE)
  path
}
