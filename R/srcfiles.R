# R's `srcfile` environments, which hold the text that code was parsed from.

# Those behind `roots`, the workspace, the calling frames and packages under
# development, newest first. Other packages cost more and are optional.
find_srcfiles <- function(roots, packages = FALSE) {
  namespaces <- lapply(loadedNamespaces(), .getNamespace)
  if (!packages) {
    is_dev <- vapply(namespaces, exists, NA, x = ".__DEVTOOLS__",
                     inherits = FALSE)
    namespaces <- namespaces[is_dev]
  }
  # The callers are searched at a lower priority, as members of a list.
  callers <- list(rev(as.list(sys.frames())))
  found <- .Call(C_find_srcfiles, c(roots, globalenv(), namespaces, callers))
  found <- found[!is.na(srcfile_names(found))]
  found[newest_order(found)]
}

newest_order <- function(srcfiles) {
  times <- lapply(srcfiles, .subset2, "timestamp")
  times[!vapply(times, is.double, NA) | lengths(times) != 1L] <- list(0)
  order(-as.double(unlist(times)), method = "radix")
}

# The paths that R logs for them.
srcfile_names <- function(srcfiles) {
  names <- lapply(srcfiles, .subset2, "filename")
  names[!vapply(names, is.character, NA) | lengths(names) != 1L] <- NA
  as.character(unlist(names))
}

# A list with the lines of each, or NULL where R kept none.
srcfile_texts <- function(srcfiles) {
  originals <- lapply(srcfiles, .subset2, "original")
  is_alias <- vapply(originals, is.environment, NA)
  texts <- vector("list", length(srcfiles))
  texts[!is_alias] <- lapply(srcfiles[!is_alias], stored_lines)
  for (original in unique(originals[is_alias])) {
    rows <- which(vapply(originals, identical, NA, original))
    texts[rows] <- split_at_directives(
      stored_lines(original), srcfile_names(srcfiles[rows])
    )
  }
  texts
}

stored_lines <- function(srcfile) {
  # An installed package loads them on demand, from a file that may be gone.
  lines <- tryCatch(
    .subset2(srcfile, "lines"),
    error = function(e) NULL, warning = function(w) NULL
  )
  if (!is.character(lines)) {
    return(NULL)
  }
  lines <- as_text(as.vector(lines))
  if (any(grepl("\n", lines, fixed = TRUE))) {
    lines <- sub("\n?$", "\n", lines)
    lines <- unlist(strsplit(lines, "\r?\n"))
  }
  lines
}

# R installs a package from one file, where `#line 1 "path"` starts each part.
split_at_directives <- function(lines, paths) {
  pattern <- "^#line +([0-9]{1,7}) +\"(.*)\".*$"
  at <- which(startsWith(as.character(lines), "#line "))
  at <- at[grepl(pattern, lines[at])]
  first <- as.integer(sub(pattern, "\\1", lines[at]))
  size <- diff(c(at, length(lines) + 1L)) - 1L
  named <- sub(pattern, "\\2", lines[at])
  lapply(as_text(paths), function(path) {
    parts <- which(named == path & first > 0L)
    text <- NULL
    text[sequence(size[parts], first[parts])] <-
      lines[sequence(size[parts], at[parts] + 1L)]
    if (length(text) > 0L) replace(text, is.na(text), "")
  })
}

# A relative path is completed if it was relative to another folder.
srcfile_path <- function(srcfile, path) {
  folder <- .subset2(srcfile, "wd")
  if (is_nameless(path) || is_absolute(path) || !is_string(folder) ||
        identical(folder, getwd())) {
    return(path)
  }
  full <- file.path(as_text(folder), path)
  if (file_sizes(full) > 0) full else path
}

is_absolute <- function(path) {
  grepl("^([/\\\\~]|[A-Za-z]+:)", path)
}

# 0 for a missing file, a folder, a pipe, a device, or a file that was changed
# after the time `changed_by`.
file_sizes <- function(paths, changed_by = NA) {
  # It warns about a path that is too long or not of this locale.
  info <- suppressWarnings(file.info(paths, extra_cols = FALSE))
  is_newer <- is_true(unclass(info$mtime) > changed_by)
  replace(info$size, !is_true(!info$isdir) | is_newer, 0)
}
