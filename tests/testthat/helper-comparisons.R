# What record_versions() would return. Each version is a list of blocks of one
# run, and each block has the seconds of one sample for each path.
record_of <- function(...) {
  profiles <- lapply(list(...), function(blocks) {
    seconds <- unlist(unname(blocks))
    x <- profile_from(names(seconds))
    x$samples$duration <- x$samples$cpu <- unname(seconds)
    x$samples$waiting <- logical(length(seconds))
    x$samples$run <- rep(seq_along(blocks), lengths(blocks))
    x$info[c("runs", "sampler")] <- list(length(blocks), "proftree")
    x
  })
  blocks <- lapply(list(...), function(blocks) {
    wall <- vapply(blocks, sum, 0)
    list(
      first.run = seq_along(wall), runs = rep(1, length(wall)), wall = wall,
      cpu = wall
    )
  })
  list(profiles = profiles, blocks = blocks)
}

# A block of ten equal samples for each path, which add up to its `seconds`.
block_of <- function(seconds) {
  rep(seconds / 10, each = 10L)
}

judge_record <- function(record) {
  new_comparison(record$profiles, "rounds", layout_drift, record)
}

# A column of a comparison's data frame, by function.
by_function <- function(x, column = "verdict") {
  rows <- as.data.frame(x)
  by_name(stats::setNames(rows[[column]], rows$name))
}

# `slow` doubles, `gone` vanishes, `added` appears and `steady` stays.
edit_diff <- function() {
  prof_diff(
    profile_of("f > steady" = 400, "f > slow > leaf" = 600, "f > gone" = 100),
    profile_of("f > steady" = 400, "f > slow > leaf" = 1200, "f > added" = 300)
  )
}
