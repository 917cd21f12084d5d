# The columns in what the viewer is sent, each as its bytes.
unpack_columns <- function(data) {
  bytes <- memDecompress(jsonlite::base64_dec(data), "gzip")
  start <- match(as.raw(0L), bytes)
  contents <- utils::read.table(text = rawToChar(bytes[seq_len(start)]))
  column <- factor(rep(contents$V1, contents$V3), contents$V1)
  split(bytes[-seq_len(start)], column)
}

unpack_text <- function(bytes) {
  text <- readBin(bytes, "character", sum(bytes == 0L))
  Encoding(text) <- "UTF-8"
  text
}

unpack_numbers <- function(bytes) {
  bytes <- as.integer(bytes)
  token <- cumsum(c(TRUE, bytes < 128L))[seq_along(bytes)]
  tokens <- vapply(split(bytes %% 128L, token), function(groups) {
    sum(groups * 128^(seq_along(groups) - 1L))
  }, 0, USE.NAMES = FALSE)
  values <- numeric()
  while (length(tokens) > 0L) {
    flags <- tokens[[1L]] %% 4
    value <- tokens[[1L]] %/% 4 * if (flags >= 2) -1 else 1
    is_run <- flags %% 2 == 1
    values <- c(values, rep(value, if (is_run) tokens[[2L]] else 1L))
    tokens <- tokens[-seq_len(1L + is_run)]
  }
  values
}

sent_columns <- function(x) {
  testthat::skip_if_not_installed("jsonlite")
  unpack_columns(viewer_data(x))
}

# The path of each sample, found from the steps as the browser finds it.
replay_steps <- function(x, columns, folding) {
  step <- unpack_numbers(columns[[paste0("step.", folding)]])
  name <- x$functions$name[x$frames$fun[x$stacks$frame]]
  name[step == 2] <- "<compile>"
  paths <- ""
  node <- rep(1L, length(step) + 1L)
  for (i in seq_along(step)) {
    above <- node[[x$stacks$parent[[i]] + 1L]]
    if (step[[i]] %in% 1:3) {
      paths <- c(paths, paste(paths[[above]], ">", name[[i]]))
    }
    back <- max(0, step[[i]] - 4)
    node[[i + 1L]] <- if (step[[i]] == 0) above else length(paths) - back
  }
  substring(paths[node[x$samples$stack + 1L]], 4L)
}
