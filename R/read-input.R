# Feeds the bytes of a file or a connection to the parser in C.

feed_path <- function(reader, path, verbose) {
  size <- file.size(path)
  # A pipe has no size, and looking into it would use up its first bytes.
  if (size > 0 && is_compressed(path)) {
    return(withCallingHandlers(
      feed_unopened(reader, file(path), verbose),
      warning = function(condition) stop_cut_off(conditionMessage(condition))
    ))
  }
  # C reads the others, so that R copies nothing.
  if (!.Call(C_reader_open, reader, path)) {
    stop_proftree("file", "It cannot be opened.")
  }
  feed_pieces(verbose, if (size > 0) size else NA, function() {
    .Call(C_reader_advance, reader, 32 * 2^20)
  })
}

is_compressed <- function(path) {
  connection <- file(path)
  on.exit(close(connection))
  summary(connection)$class != "file"
}

feed_unopened <- function(reader, connection, verbose) {
  on.exit(close(connection))
  about <- summary(connection)
  if (about$class == "bzfile") {
    return(feed_bzip2(reader, about$description, verbose))
  }
  open(connection, "rb")
  size <- feed_connection(reader, connection, verbose)$size
  if (about$class == "gzfile" && is_cut_gzip(about$description, size)) {
    stop_cut_off("its end is missing")
  }
}

# R's bzip2 connection stops in silence at any damage. So a copy gets one more
# part, which the parser ignores and which is reached only if all is well.
feed_bzip2 <- function(reader, path, verbose) {
  mark <- charToRaw(strrep("\r", end_bytes))
  copy <- tempfile("proftree", tempdir(check = TRUE))
  on.exit(unlink(copy))
  writeBin(
    c(readBin(path, raw(), file.size(path)), memCompress(mark, "bzip2")), copy
  )
  connection <- bzfile(copy, "rb")
  on.exit(close(connection), add = TRUE, after = FALSE)
  if (!identical(feed_connection(reader, connection, verbose)$end, mark)) {
    stop_cut_off("its end cannot be reached")
  }
}

# R's gzip connection checks all but that the file has its end: four bytes with
# the size of its last part.
is_cut_gzip <- function(path, size) {
  bytes <- file(path, "rb", raw = TRUE)
  on.exit(close(bytes))
  # gzfile() also reads what is not compressed.
  is_gzip <- identical(readBin(bytes, raw(), 2L), as.raw(c(0x1f, 0x8b)))
  seek(bytes, max(0, file.size(path) - 4))
  is_gzip && sum(as.integer(readBin(bytes, raw(), 4L)) * 256^(0:3)) > size
}

stop_cut_off <- function(cause) {
  stop_proftree("file", "It is cut off or damaged: %s.", cause)
}

end_bytes <- 8L

# Returns the `size` of what it read, and the `end` of that.
feed_connection <- function(reader, connection, verbose) {
  is_binary <- summary(connection)$text == "binary"
  end <- raw()
  size <- feed_pieces(verbose, NA, function() {
    bytes <- if (is_binary) {
      readBin(connection, raw(), 2^18)
    } else {
      lines <- readLines(connection, 1000L, warn = FALSE)
      charToRaw(paste0(lines, "\n", collapse = "", recycle0 = TRUE))
    }
    .Call(C_reader_feed, reader, bytes)
    end <<- utils::tail(c(end, utils::tail(bytes, end_bytes)), end_bytes)
    length(bytes)
  })
  list(size = size, end = end)
}

# `feed()` parses one more piece and returns its size; this returns their
# sum. R can be interrupted between pieces.
feed_pieces <- function(verbose, size, feed) {
  # Most reads are over before a bar would show, and need not pay for one.
  show_at <- if (verbose) {
    proc.time()[["elapsed"]] + getOption("cli.progress_show_after", 1)
  }
  bar <- NULL
  done <- 0
  repeat {
    bytes <- feed()
    if (is.na(bytes)) {
      stop_proftree("file", "The system reported an error.")
    }
    if (bytes == 0) {
      return(done)
    }
    done <- done + bytes
    if (!is.null(bar)) {
      cli::cli_progress_update(set = done)
    } else if (verbose && proc.time()[["elapsed"]] >= show_at) {
      # The bar starts late, so cli's rate and time left would be wrong.
      bar <- cli::cli_progress_bar(
        format = "Reading {cli::pb_bar} {cli::pb_current_bytes}",
        total = size, auto_terminate = FALSE
      )
      cli::cli_progress_update(set = done, force = TRUE)
    }
    Sys.sleep(0)
  }
}
