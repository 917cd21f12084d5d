is_compressed <- function(path) {
  connection <- file(path)
  on.exit(close(connection))
  summary(connection)$class != "file"
}

stop_cut_off <- function(cause) {
  stop_proftree("file", "It is cut off or damaged: %s.", cause)
}

# R's gzip and bzip2 connections stop in silence where a file was cut off, so
# the file's own last bytes must say whether it is whole. `connection` was read
# from its start to its end, and gave `size` bytes.
is_cut_off <- function(connection, size) {
  about <- summary(connection)
  if (!about$class %in% c("gzfile", "bzfile")) {
    return(FALSE)
  }
  bytes <- file(about$description, "rb", raw = TRUE)
  on.exit(close(bytes))
  # gzfile() also reads what is not compressed.
  is_gzip <- identical(readBin(bytes, raw(), 2L), as.raw(c(0x1f, 0x8b)))
  seek(bytes, max(0, file.size(about$description) - 11))
  end <- readBin(bytes, raw(), 11L)
  if (is_gzip) {
    !ends_gzip(end, size)
  } else {
    about$class == "bzfile" && !ends_bzip2(end)
  }
}

# The last four bytes are the size of the last of the parts that were appended.
ends_gzip <- function(end, size) {
  sum(as.integer(utils::tail(end, 4L)) * 256^(0:3)) <= size
}

# A marker of 48 bits, a checksum of 32, and up to 7 that fill the last byte.
ends_bzip2 <- function(end) {
  as_bits <- function(bytes) {
    paste(as.integer(rev(rawToBits(rev(bytes)))), collapse = "")
  }
  marker <- as_bits(as.raw(c(0x17, 0x72, 0x45, 0x38, 0x50, 0x90)))
  grepl(paste0(marker, ".{32,39}$"), as_bits(end))
}
