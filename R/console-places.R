# Places in source code as the console shows them. `file` is an id.

# Such as `jobs.R:10`, in at most `room` columns; blank without a line.
place_text <- function(x, file, line, room, console) {
  suffix <- paste0(":", line)
  name <- clip_text(brief_paths(x, file), room - nchar(suffix), console)
  replace(paste0(name, suffix), is.na(file) | is.na(line), "")
}

# Each file's name, with its folder if another file has the same name.
brief_paths <- function(x, file) {
  paths <- chartr("\\", "/", x$files$path)
  name <- sub("^.*/", "", paths, perl = TRUE)
  is_shared <- name %in% name[duplicated(name) & !duplicated(paths)]
  name[is_shared] <- sub(
    "^.*?/([^/]+/(R/)?[^/]*)$", "\\1", paths[is_shared],
    perl = TRUE
  )
  display_text(replace(name, !nzchar(name), "<console>")[file])
}

# Makes `text` a link in terminals that have them, where the file is there.
link_places <- function(text, x, file, line) {
  if (all(is.na(file)) || !cli::ansi_has_hyperlink_support()) {
    return(text)
  }
  files <- unique(file)
  url <- file_urls(x$files$path[files])[match(file, files)]
  for (i in which(!is.na(url) & !is.na(line) & nzchar(text))) {
    position <- c(line = line[[i]], col = 1L)
    text[[i]] <- cli::style_hyperlink(text[[i]], url[[i]], position)
  }
  text
}

file_urls <- function(paths) {
  # Merely looking for a path such as //host/a.R makes Windows contact the host.
  is_there <- !is.na(paths) & !grepl("^[/\\\\]{2}", paths)
  is_there[is_there] <- suppressWarnings(file.exists(paths[is_there]))
  full <- normalizePath(paths[is_there], "/")
  # Escaping every other byte keeps a name from ending the link's sequence.
  escaped <- utils::URLencode(enc2utf8(full), reserved = TRUE, repeated = TRUE)
  escaped <- gsub("%3A", ":", gsub("%2F", "/", escaped))
  urls <- rep(NA_character_, length(paths))
  replace(urls, is_there, sub("^/?", "file:///", escaped))
}

# Source text that is safe to show; blank where there is none.
display_code <- function(code) {
  code <- gsub("\t", "    ", as_text(code), fixed = TRUE)
  display_text(replace(code, is.na(code), ""))
}
