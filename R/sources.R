# The text behind a profile's lines. R logs only a srcfile's `filename`, so the
# work is to learn which text each logged name stood for.

# Parsing and naming this much leave more garbage than the profile takes, which
# R would let pile up. Collecting only the newest takes a few milliseconds.
many_source_lines <- 10000L

# `sources` is NULL for a log, which was last changed at the time `written`.
attach_sources <- function(x, sources, written = NA) {
  if (length(x$files$path) == 0L) {
    return(x)
  }
  old <- options(keep.parse.data = FALSE)
  on.exit(options(old))
  files <- if (is.null(sources)) {
    logged_files(x, written)
  } else {
    recorded_files(x, sources)
  }
  x$frames$file <- files$of_frame
  x$files$path <- replace(files$path, files$path == "", "<console>")
  x$files$text <- files$text
  x$files$owner <- vector("list", length(files$path))
  is_large <- is.null(sources) && sum(lengths(files$text)) > many_source_lines
  if (is_large) gc(verbose = FALSE, full = FALSE)
  named <- name_functions(x, files$outline)
  if (is_large) gc(verbose = FALSE, full = FALSE)
  # Most logs have nothing to rename, and reading them must stay fast.
  is_same <- is.null(sources) && identical(named$frames, x$frames)
  if (is_same) named else compact_profile(named)
}

frames_by_file <- function(x) {
  frames <- which(!is.na(x$frames$line))
  split_by_id(frames, x$frames$file[frames], length(x$files$path))
}

# A log can name any path, and the text goes wherever the profile goes, so only
# R files on this machine are read. Clocks of file systems are coarse.
logged_files <- function(x, written) {
  # The system needs the bytes that R logged, whatever the locale is now.
  path <- `Encoding<-`(x$files$path, "unknown")
  frames <- frames_by_file(x)
  is_code <- grepl("^(?![/\\\\]{2}).*\\.([RrSsq]|Rprofile)$", path, perl = TRUE)
  rows <- which(is_code & lengths(frames) > 0L)
  size <- numeric(length(path))
  size[rows] <- file_sizes(path[rows], changed_by = as.double(written) + 2)
  size[size > max_source_bytes] <- 0
  size[cumsum(size) > max_logged_bytes] <- 0
  found <- Map(function(path, size, frames) {
    read_matching(path, x$frames$line[frames], size)
  }, path, size, frames, USE.NAMES = FALSE)
  list(
    of_frame = x$frames$file, path = x$files$path,
    text = lapply(found, `[[`, "text"), outline = lapply(found, `[[`, "outline")
  )
}

# For one file, and for all that a log names.
max_source_bytes <- 4 * 2^20
max_logged_bytes <- 16 * 2^20

# The `path`, `text` and `outline` of the first file that has a statement at
# each of `lines`, or NULL.
read_matching <- function(paths, lines, sizes = file_sizes(paths)) {
  for (i in which(sizes > 0 & sizes <= max_source_bytes)) {
    text <- .Call(C_read_lines, paths[[i]], sizes[[i]])
    if (!all(validUTF8(text))) {
      text <- as_text(text)
    }
    outline <- outline_text(text, lines)
    if (!is.null(outline) && all(has_code_at(outline, lines))) {
      return(list(path = paths[[i]], text = text, outline = outline))
    }
  }
  NULL
}

# Each logged file becomes the texts that its frames ran.
recorded_files <- function(x, sources) {
  logged <- x$files$path
  known <- known_srcfiles(logged, sources)
  by_file <- split_by_id(seq_along(known$file), known$file, length(logged))
  frames <- frames_by_file(x)
  known$outline <- Map(function(text, frames) {
    outline_text(text, x$frames$line[frames])
  }, known$text, frames[known$file])
  label <- own_label(x$functions$name)[x$frames$fun]
  folders <- unique(c(sources$wd, getwd(), sub("[^/]*$", ".", known$path)))
  # These rows are for the frames that no text in memory explains.
  none <- vector("list", length(logged))
  files <- list(path = logged, text = none, outline = none)
  of_frame <- x$frames$file
  for (i in seq_along(logged)) {
    rows <- by_file[[i]]
    line <- x$frames$line[frames[[i]]]
    choice <- rows[choose_text(
      known$outline[rows], known$is_trusted[rows], line, label[frames[[i]]]
    )]
    of_frame[frames[[i]]] <- ifelse(is.na(choice), i, length(logged) + choice)
    if (anyNA(choice) && !is_nameless(logged[[i]])) {
      paths <- c(logged[[i]], file.path(folders, logged[[i]]))
      found <- read_matching(paths, line[is.na(choice)])
      for (column in names(found)) {
        files[[column]][[i]] <- found[[column]]
      }
    }
  }
  distinct_files(Map(c, files, known[names(files)]), of_frame)
}

# The srcfiles that R may have logged under each of the names `logged`, newest
# first: those from before the recording, and those that it left behind.
known_srcfiles <- function(logged, sources) {
  srcfiles <- find_srcfiles(
    list(sources$env),
    packages = !all(is_nameless(logged) | logged %in% as_text(sources$logged))
  )
  srcfiles <- c(sources$srcfiles, srcfiles)
  held <- which(!duplicated(srcfiles))
  held <- held[newest_order(srcfiles[held])]
  srcfiles <- srcfiles[held]
  held[held > length(sources$srcfiles)] <- NA
  name <- as_text(srcfile_names(srcfiles))
  file <- match(as_text(sources$logged)[held] %else% name, logged)
  rows <- which(!is.na(file))
  known <- list(
    file = file[rows],
    path = as.character(Map(srcfile_path, srcfiles[rows], name[rows])),
    text = srcfile_texts(srcfiles[rows]),
    is_trusted = !is.na(held[rows]) | !is_nameless(name[rows])
  )
  is_copy <- duplicated(Map(list, known$file, known$text))
  take_rows(known, lengths(known$text) > 0L & !is_copy)
}

# For each frame, which of the texts under one name it ran, or NA. The best
# evidence is a function of the frame's name at its line. A text that is not
# trusted is one of an unknown number, and needs such evidence from some frame.
choose_text <- function(outlines, is_trusted, line, label) {
  choice <- rep(NA_integer_, length(line))
  best <- numeric(length(line))
  for (i in seq_along(outlines)) {
    fits <- has_code_at(outlines[[i]], line)
    is_named <- fits & defines_at(outlines[[i]], line, label)
    score <- if (is_trusted[[i]]) {
      fits * (1 + all(fits))
    } else {
      fits * any(is_named) * defines_at(outlines[[i]], line) / 2
    }
    score[is_named] <- 3 + all(fits)
    choice[score == best & score < 1] <- NA
    choice[score > best] <- i
    best <- pmax(best, score)
  }
  choice
}

# What was typed at the console is known by the function that it defines.
console_name <- function(outline) {
  name <- outline$functions$name[outline$functions$parent == 0L]
  name <- as_text(name[!is.na(name)])
  if (length(name) == 1L) sprintf("<console: %s>", name) else "<console>"
}

# Keeps the files that frames use, once each. `files` has the newest first.
# Texts that share a path are numbered, except the newest of a real file.
distinct_files <- function(files, of_frame) {
  rows <- which(files$path == "")
  files$path[rows] <- vapply(files$outline[rows], console_name, "")
  same <- first_match(files$path)
  used <- rev(which(occurs(of_frame, length(same))))
  for (rows in split(used, same[used])) {
    text <- files$text[rows]
    version <- match(text, unique(text))
    same[rows] <- rows[first_match(version)]
    path <- files$path[[rows[[1L]]]]
    if (grepl("^<.*>$", path)) {
      is_marked <- lengths(text) > 0L & max(version) > 1L
      marked <- numbered_name(path, version)
    } else {
      is_marked <- version < max(version)
      marked <- sprintf("%s (version %d)", path, version)
    }
    files$path[rows[is_marked]] <- marked[is_marked]
  }
  kept <- sort(unique(same[used]))
  c(take_rows(files, kept), list(of_frame = match(same, kept)[of_frame]))
}
