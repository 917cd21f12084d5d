# A `prof_comparison` is a list of:
#
# profiles  each version's profile, by name; the first is the baseline
# design    "rounds"; or, without them, "few runs" or "apart"
# rounds    their number, or 0
# drift     the share by which intervals were widened
# shared    the costs that share_out_luck() shared out
# overall   each version's prof_info(), after that
# changes   for each version but the first, what compare_pair() returns
#
# `judged` has the profiles to judge, with their `blocks` and `shared` if any.
new_comparison <- function(profiles, design, drift,
                           judged = list(profiles = profiles)) {
  blocks <- judged$blocks
  others <- seq_along(profiles)[-1L]
  changes <- lapply(others, function(other) {
    pair <- c(1L, other)
    compare_pair(judged$profiles[pair], blocks[pair], drift, length(others))
  })
  structure(
    list(
      profiles = profiles, design = design,
      rounds = length(blocks[[1L]]$runs), drift = drift,
      shared = as.character(judged$shared),
      overall = lapply(judged$profiles, info_table),
      changes = stats::setNames(changes, names(profiles)[others])
    ),
    class = "prof_comparison"
  )
}

check_comparison <- function(x) {
  if (!is.list(x) || !is.list(x[["profiles"]]) || length(x$profiles) < 2L) {
    stop_malformed()
  }
  # A comparison is saved in the format version of its profiles.
  for (profile in x$profiles) {
    check_profile(profile, "x$profiles")
  }
  versions <- names(x$profiles)
  is_whole <- has_design_shape(x) && identical(names(x$overall), versions) &&
    all(vapply(x$overall, has_overall_shape, NA)) &&
    identical(names(x$changes), versions[-1L]) &&
    all(vapply(x$changes, has_change_shape, NA))
  if (!is_whole) {
    stop_malformed()
  }
}

has_design_shape <- function(x) {
  design <- list(design = "", rounds = 0, drift = 0)
  is_record(x[names(design)], design) && is.character(x$shared)
}

has_overall_shape <- function(info) {
  shown <- list(
    runs = 0, wall = 0, cpu = 0, gc = 0, alloc = 0, status = "", sampler = ""
  )
  is_record(info, shown) && !anyNA(info[c("status", "sampler")])
}

has_change_shape <- function(change) {
  is.list(change) && is_table(change["ratio"], c(ratio = "double")) &&
    length(change$ratio) == 3L && all(change$ratio > 0, na.rm = TRUE) &&
    is_change_table(change$functions, function_types) &&
    is_change_table(change$paths, path_types) && has_tree_shape(change$paths)
}

is_change_table <- function(table, types) {
  known <- c("verdict", "worker", "old.name", "new.name")
  is_table(table, c(change_types, types)) &&
    !anyNA(table[intersect(known, names(table))], recursive = TRUE)
}

has_tree_shape <- function(paths) {
  parent <- paths$parent
  length(parent) > 0L && min(1L, parent, na.rm = TRUE) > 0L &&
    identical(sum_above(parent, rep.int(1, length(parent))), paths$depth + 1)
}

# The union of the call paths of the first version and another, depth first, in
# seconds per run. Collections are one row under each root. A second root is the
# workers'.
diff_tree <- function(x, version = 2L) {
  check_comparison(x)
  versions <- names(x$profiles)
  if (is.character(version)) {
    check_choice(version, versions[-1L])
    version <- match(version, versions)
  }
  check_number(version, 2, length(versions), whole = TRUE)
  structure(
    x$changes[[version - 1L]]$paths,
    versions = versions[c(1L, version)]
  )
}
