# R logs only a srcfile's `filename`. So that each name stands for one text,
# srcfiles that share a name get names of their own while code is recorded.

# Called before recording `code`, a list of expressions, in `env`.
hold_sources <- function(code, env) {
  loans <- lend_chunk_sources()
  srcfiles <- find_srcfiles(c(code, env, lapply(loans, `[[`, "copy")))
  name <- srcfile_names(srcfiles)
  logged <- distinct_names(srcfiles, name, is_open_ended = length(code) == 0L)
  renamed <- which(logged != name)
  is_locked <- vapply(srcfiles[renamed], bindingIsLocked, NA, sym = "filename")
  logged[renamed[is_locked]] <- name[renamed[is_locked]]
  sources <- list(
    srcfiles = srcfiles, name = name, logged = logged, env = env, wd = getwd(),
    loans = loans
  )
  set_filenames(sources, logged)
  sources
}

# Called when recording ends, however it ends.
release_sources <- function(sources) {
  end_loans(sources$loans)
  set_filenames(sources, sources$name)
}

set_filenames <- function(sources, names) {
  for (i in which(sources$logged != sources$name)) {
    assign("filename", names[[i]], envir = sources$srcfiles[[i]])
  }
  invisible()
}

# A nameless srcfile also shares its name with any that R makes while recording.
distinct_names <- function(srcfiles, name, is_open_ended) {
  is_shared <- !is_sole(name) |
    (name == "" & is_open_ended) |
    (name == "<text>" & (is_open_ended | isTRUE(getOption("keep.source"))))
  logged <- name
  rows <- which(is_shared & is_nameless(name))
  logged[rows] <- numbered_name(name[rows], seq_along(rows))
  rows <- which(is_shared & !is_nameless(name))
  for (same in split(rows, first_match(name[rows]))) {
    texts <- srcfile_texts(srcfiles[same])
    version <- match(texts, unique(texts))
    # Another spelling of the path, since the code may ask for it and use it.
    logged[same] <- paste0(
      sub("[^/\\\\]*$", "", name[same]), strrep("./", version - 1L),
      sub(".*[/\\\\]", "", name[same])
    )
  }
  logged
}

numbered_name <- function(name, number) {
  name <- sub("^<(.*)>$", "\\1", replace(name, name == "", "<console>"))
  sprintf("<%s %d>", name, number)
}
