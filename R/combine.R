#' Combine profiles
#'
#' `c()` pools the runs of several profiles, one after another, so the result's
#' times are the mean over all those runs. It has the first profile's view. A
#' measure that any of them lacks is `NA` in the result, since a part would pass
#' for the whole. So with a log among them, there is no view of CPU time.
#'
#' @param ... Profiles.
#' @return A `prof_tree`.
#' @examples
#' a <- prof_tree(lm(mpg ~ ., mtcars), times = 20)
#' b <- prof_tree(lm(mpg ~ ., mtcars), times = 30)
#' prof_info(c(a, b))$runs
#' @export
c.prof_tree <- function(...) {
  profiles <- unname(Filter(Negate(is.null), list(...)))
  for (x in profiles) {
    check_profile(x, "...")
  }
  runs <- vapply(profiles, function(x) x$info$runs, 0)
  if (sum(runs) > .Machine$integer.max) {
    stop_proftree("limit", "The profiles have too many runs to number.")
  }
  ends <- vapply(profiles, function(x) max(0, x$samples$time), 0)
  profiles <- Map(shift_samples, profiles, offsets(ends), offsets(runs))
  x <- bind_profiles(profiles)
  x$info <- pool_info(lapply(profiles, `[[`, "info"), x$samples)
  x$info$cpu <- if (is.null(x$samples$cpu)) {
    sum(vapply(profiles, whole_cpu, 0))
  } else {
    NA_real_
  }
  labels <- unique(vapply(profiles, `[[`, "", "label"))
  if (length(labels) > 1L) {
    x$label <- paste(length(profiles), "profiles")
  }
  x$view$rooted <- length(labels) == 1L &&
    all(vapply(profiles, function(x) x$view$rooted, NA))
  x$view$real.time <- x$view$real.time || is.null(x$samples$cpu)
  x
}

# Where each of several pieces starts when they are laid end to end.
offsets <- function(sizes) {
  cumsum(sizes) - sizes
}

shift_samples <- function(x, seconds, runs) {
  if (seconds != 0) {
    x$samples$time <- x$samples$time + seconds
  }
  x$samples$run <- sample_column(x, "run") + as.integer(runs)
  x
}

# Joins the profiles' tables, in time linear in their size. The result has the
# first one's label, info and view, and the sample columns that they all have.
bind_profiles <- function(profiles) {
  x <- join_tables(profiles)
  process <- row_ids(x$processes$pid, first_match(x$processes$worker))
  x$processes <- take_rows(x$processes, first_appearances(process))
  x$samples$process <- if (length(x$processes$pid) > 1L) {
    ids <- lapply(profiles, sample_column, "process")
    process[.Call(C_join_ids, ids, table_offsets(profiles, "processes"))]
  }
  compact_profile(x)
}

table_offsets <- function(profiles, table) {
  offsets(vapply(profiles, function(x) length(x[[table]][[1L]]), 0L))
}

# For each table, its columns of ids and the table that each points to.
id_columns <- list(
  functions = NULL, files = NULL, processes = NULL,
  frames = c(fun = "functions", file = "files"),
  stacks = c(frame = "frames", parent = "stacks"),
  samples = c(stack = "stacks")
)

# Lays the tables end to end, so rows may repeat. Samples' processes are left
# to the caller.
join_tables <- function(profiles) {
  x <- profiles[[1L]]
  for (table in names(id_columns)) {
    pieces <- lapply(profiles, `[[`, table)
    targets <- id_columns[[table]]
    columns <- Reduce(intersect, unique(lapply(pieces, names)))
    x[[table]] <- sapply(columns, simplify = FALSE, function(column) {
      values <- lapply(pieces, `[[`, column)
      if (column %in% names(targets)) {
        .Call(C_join_ids, values, table_offsets(profiles, targets[[column]]))
      } else {
        do.call(c, values)
      }
    })
  }
  x
}

# The profiled process's CPU seconds over all runs, or NA.
whole_cpu <- function(x) {
  if (is.null(x$samples$cpu)) {
    return(x$info$cpu)
  }
  cpu <- x$samples$cpu
  sum(if (has_workers(x)) cpu[!is_worker_sample(x)] else cpu, na.rm = TRUE)
}

pool_info <- function(infos, samples) {
  field <- function(name) unlist(lapply(infos, `[[`, name))
  info <- infos[[1L]]
  for (name in c("runs", "thread.cpu", "child.cpu", "skipped")) {
    info[[name]] <- sum(field(name))
  }
  info$status <- c(setdiff(field("status"), "complete"), "complete")[[1L]]
  info$has.gc <- all(field("has.gc"))
  info$memory <- if (is.null(samples$alloc)) {
    NA_character_
  } else if (all(field("memory") %in% "counted")) {
    "counted"
  } else {
    "lower bound"
  }
  info
}
