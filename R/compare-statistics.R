# Whether two versions differ by more than noise.
#
# Neighbouring samples are alike, and the machine's speed drifts, so the unit is
# the block. An item's time per run is its sum over all blocks, divided by all
# runs: a mean, because a rare cost such as a full collection is still a cost.
# Each block then has a residual: its time, less what its runs should have
# taken. The residuals of one round share the drift, which cancels in their
# difference, and the spread of those differences gives a t interval.
#
# The chance of any false verdict is split evenly between the whole and all the
# functions together, and among those by Bonferroni's rule. Call paths are
# judged only once one of these has changed, so they add nothing to it.

# For each half. The two come to well under 5%, since timings have long tails.
false_verdict_rate <- 0.01

# No item gets a verdict for a change below this share of the whole. The many
# that are smaller than this need then not count as tests.
negligible_share <- 0.0025

# Without rounds, neighbouring runs are pooled into at most so many blocks. With
# fewer than `fewest_batches`, their spread says too little.
most_batches <- 20L
fewest_batches <- 5L

change_types <- c(
  name = "character", library = "character", old.total = "double",
  new.total = "double", old.self = "double", new.self = "double",
  old.alloc = "double", new.alloc = "double", lower = "double",
  upper = "double", verdict = "character", worker = "logical"
)
path_types <- c(parent = "integer", depth = "integer")
function_types <- c(old.name = "character", new.name = "character")

# Compares the second profile with the first, as one of `comparisons`. `blocks`
# is NULL if they were not run in rounds. Returns the `paths`, the `functions`,
# and the whole's `ratio` of new to old, followed by its interval.
compare_pair <- function(profiles, blocks, drift, comparisons) {
  if (is.null(blocks)) {
    profiles <- lapply(profiles, spread_unseen_waits)
  }
  union <- unite_profiles(profiles)
  sides <- lapply(union$sides, describe_side, union)
  noise <- if (is.null(blocks)) {
    noise_apart(union, sides, vapply(profiles, function(x) x$info$runs, 0))
  } else {
    noise_in_rounds(union, sides, blocks, profiles[[1L]]$view$real.time)
  }
  rate <- false_verdict_rate / comparisons
  old <- sides[[1L]]$total
  ratio <- ratio_interval(sides, noise, rate, drift)
  limits <- change_intervals(union, sides, noise, rate, drift)
  if (!anyNA(ratio)) {
    limits$lower[[1L]] <- old[[1L]] * (ratio[[2L]] - 1)
    limits$upper[[1L]] <- old[[1L]] * (ratio[[3L]] - 1)
  }
  c(change_tables(union, sides, limits), list(ratio = ratio))
}

# Adds each item's `total`, `self` and any `bytes`, and the variance of its
# total if samples were `independent`.
describe_side <- function(side, union) {
  side$total <- item_sums(union, side$time, side$row)
  side$self <- item_sums(union, side$time, side$row, with_callees = FALSE)
  side$independent <- item_sums(union, side$time^2, side$row)
  side$sample <- usual_length(positive_values(side$time))
  # The clock gives the whole, so one long sample adds no doubt to that.
  side$independent[[1L]] <- sum(side$total[[1L]] * side$sample, na.rm = TRUE)
  if (!is.null(side$alloc)) {
    side$bytes <- item_sums(union, side$alloc, side$row)
  }
  side
}

# The median. A log's samples are all equal, and need no sorting.
usual_length <- function(time) {
  if (min(Inf, time) == max(0, time)) time[[1L]] else stats::median(time)
}

# `runs` is the number of runs in each block.
block_of_runs <- function(run, runs) {
  pmax(findInterval(run, offsets(runs) + 1), 1L)
}

# Returns a function that gives every item's residual in one block. Time
# after a block's last sample is in the next block's samples. Where the blocks'
# `clock` is known, that is put right, or it would count as noise.
block_residuals <- function(union, side, runs, clock = NULL) {
  block <- block_of_runs(side$run %||% rep.int(1L, length(side$row)), runs)
  order <- order(block, method = "radix")
  counts <- tabulate(block, length(runs))
  starts <- offsets(counts)
  whole <- side$total[[1L]]
  is_clocked <- !is_worker_item(union)
  function(number) {
    own <- order[starts[[number]] + seq_len(counts[[number]])]
    sums <- item_sums(union, side$time[own], side$row[own])
    unsampled <- if (whole > 0 && sum(clock) > 0) {
      clock[[number]] / sum(clock) - sums[[1L]] / whole
    }
    due <- runs[[number]] / sum(runs) - is_clocked * (unsampled %||% 0)
    sums - side$total * due
  }
}

# The variance of a sum, from the residuals of its `count` terms.
residual_variance <- function(residuals, count) {
  squares <- 0
  for (number in seq_len(count)) {
    squares <- squares + residuals(number)^2
  }
  squares * count / max(count - 1, 1)
}

# Blocks can agree by luck, but none is known to better than one sample.
least_variance <- function(side, blocks) {
  pmin(side$independent, blocks * side$sample^2, na.rm = TRUE)
}

# The `variance` of each item's change, the `relative` one of the whole's, and
# their degrees of `freedom`.
noise_in_rounds <- function(union, sides, blocks, real_time) {
  rounds <- length(blocks[[1L]]$runs)
  residuals <- Map(function(side, block) {
    block_residuals(union, side, block$runs, block_clock(block, real_time))
  }, sides, blocks)
  variance <- residual_variance(function(round) {
    residuals[[2L]](round) - residuals[[1L]](round)
  }, rounds)
  least <- lapply(sides, least_variance, rounds)
  list(
    variance = pmax(variance, least[[1L]] + least[[2L]]),
    relative = whole_changes(blocks, real_time)$variance[[1L]],
    freedom = rounds - 1
  )
}

block_clock <- function(blocks, real_time) {
  if (real_time) blocks$wall else blocks$cpu
}

# For each version but the first, the `log.ratio` of its whole to the first's,
# and that figure's `variance` and `margin` of error. This needs no samples,
# since each block has a clock.
whole_changes <- function(blocks, real_time) {
  clocks <- lapply(blocks, block_clock, real_time)
  runs <- lapply(blocks, `[[`, "runs")
  means <- vapply(clocks, sum, 0) / vapply(runs, sum, 0)
  residuals <- Map(`-`, lapply(clocks, proportions), lapply(runs, proportions))
  rounds <- length(runs[[1L]])
  variance <- vapply(residuals[-1L], function(residual) {
    rounds * stats::var(residual - residuals[[1L]])
  }, 0)
  list(
    log.ratio = log(means[-1L] / means[[1L]]), variance = variance,
    margin = critical_value(false_verdict_rate, rounds - 1) * sqrt(variance)
  )
}

noise_apart <- function(union, sides, runs) {
  batches <- pmax(pmin(floor(runs), most_batches), 1)
  variances <- Map(function(side, runs, count) {
    if (count == 1) {
      return(side$independent)
    }
    sizes <- diff(floor(seq(0, runs, length.out = count + 1)))
    pmax(
      residual_variance(block_residuals(union, side, sizes), count),
      least_variance(side, if (count < fewest_batches) Inf else count)
    )
  }, sides, runs, batches)
  relative <- Map(function(variance, side) {
    variance[[1L]] / side$total[[1L]]^2
  }, variances, sides)
  list(
    variance = variances[[1L]] + variances[[2L]],
    relative = relative[[1L]] + relative[[2L]],
    freedom = min(batches[batches >= fewest_batches] - 1, Inf)
  )
}

# The number of standard errors that noise exceeds with probability `rate`.
critical_value <- function(rate, freedom) {
  stats::qt(rate / 2, freedom, lower.tail = FALSE)
}

ratio_interval <- function(sides, noise, rate, drift) {
  ratio <- sides[[2L]]$total[[1L]] / sides[[1L]]$total[[1L]]
  margin <- critical_value(rate, noise$freedom) * sqrt(noise$relative)
  interval <- ratio * exp(c(0, -1, 1) * (margin + log1p(drift)))
  if (all(is.finite(interval))) interval else rep(NA_real_, 3L)
}

# The `lower` and `upper` limits of each item's change.
change_intervals <- function(union, sides, noise, rate, drift) {
  old <- sides[[1L]]$total
  new <- sides[[2L]]$total
  roots <- union$functions$roots
  negligible <- negligible_share * pmin(old[roots], new[roots])
  if (length(roots) > 1L) {
    negligible <- negligible[is_worker_item(union) + 1L]
  }
  is_tested <- old > negligible | new > negligible
  # The workers' whole is tested along with the functions.
  functions <- c(roots, function_items(union))
  tests <- sum(is_tested[functions])
  tests <- pmax(c(sum(is_tested) - tests, tests), 1L)
  critical <- critical_value(rate / tests, noise$freedom)
  spread <- critical[[1L]] * sqrt(noise$variance)
  spread[functions] <- critical[[2L]] * sqrt(noise$variance[functions])
  spread <- spread + pmax(drift * pmin(old, new), negligible)
  list(
    lower = new - old - spread,
    upper = new - old + spread
  )
}

change_tables <- function(union, sides, limits) {
  tree <- union$tree
  paths <- seq_along(tree$parent)
  paths <- c(
    tree[c("parent", "depth")], change_rows(tree, paths, paths, sides, limits)
  )
  functions <- name_pairs(union, change_rows(
    tree, union$functions$row, function_items(union), sides, limits
  ))
  judged <- c(paths$verdict[union$functions$roots], functions$verdict)
  if (all(judged == "same")) {
    paths$verdict[] <- "same"
  }
  list(paths = paths, functions = functions)
}

# The columns of `change_types`, for `items` that are at `rows` of the tree.
change_rows <- function(tree, rows, items, sides, limits) {
  unknown <- rep.int(NA_real_, length(items))
  figures <- function(name) {
    lapply(sides, function(side) side[[name]][items] %||% unknown)
  }
  limits <- take_rows(limits, items)
  verdict <- 2L + (limits$lower > 0) - (limits$upper < 0)
  stats::setNames(nm = names(change_types), c(
    list(tree_names(tree, rows), tree$libraries[tree$fun[rows]]),
    figures("total"), figures("self"), figures("bytes"), limits,
    list(c("faster", "same", "slower")[verdict], is_worker_row(tree, rows))
  ))
}

# Adds each function's name in either version, and drops those that did nothing.
name_pairs <- function(union, functions) {
  is_root <- is.na(union$tree$parent[union$functions$row])
  functions$name[is_root] <- top_level_name
  functions[names(function_types)] <- lapply(union$pairs, function(names) {
    swap_names(functions$name, paired_names(union$pairs), names)
  })
  figures <- functions[c("old.total", "new.total", "old.alloc", "new.alloc")]
  take_rows(functions, which(do.call(pmax, c(figures, na.rm = TRUE)) > 0))
}
