# Two costs fall on a version by luck, and can drown a change: the time for
# which the system runs other programs, and collections, which interrupt
# whichever version fills the heap, whoever made the garbage. Each can be shared
# out among the versions by a rule, which leaves their sum as it was.
#
# The rules do not always hold: code may wait for a deadline, or cause its own
# full collections. So one is used only if it makes the rounds agree far better,
# and if its answer is one that the plain clock allows.
#
# A `record` is what record_versions() returns.

# Sharing must cut the variance to this part.
worthwhile_variance <- 0.5

# At most this part of the blocks with a collection count as having a full one.
rare_share <- 0.05

# Shares of the garbage that differ by less than this count as the same.
similar_shares <- 0.05

# Returns the record to judge. `shared` names the costs that were shared out.
share_out_luck <- function(record) {
  record$profiles <- Map(function(x, blocks) {
    spread_unseen_waits(x, blocks$runs, pmax(blocks$wall - blocks$cpu, 0))
  }, record$profiles, record$blocks)
  real_time <- record$profiles[[1L]]$view$real.time
  plain <- whole_changes(record$blocks, real_time)
  bases <- list(record, share_load(record))
  candidates <- c(
    bases, lapply(bases, share_collections, weigh_by_small_collections),
    lapply(bases, share_collections, weigh_by_garbage)
  )
  variances <- vapply(candidates, function(candidate) {
    changes <- whole_changes(candidate$blocks, real_time)
    agrees <- all(abs(changes$log.ratio - plain$log.ratio) <= plain$margin)
    if (isTRUE(agrees)) sum(changes$variance) else NA
  }, 0)
  best <- which.min(variances)
  is_better <- variances[best] < worthwhile_variance * sum(plain$variance)
  if (isTRUE(is_better)) candidates[[best]] else record
}

# The sum in each block of the values that are counted, but not the workers'.
block_sums <- function(x, blocks, values, is_counted) {
  rows <- which(is_counted & !is_worker_sample(x))
  block <- block_of_runs(sample_column(x, "run")[rows], blocks$runs)
  sum_groups(values[rows], block, length(blocks$runs))
}

# Every second of CPU time gets the same part of the time that R was ready to
# run but was not running.
share_load <- function(record) {
  first <- record$profiles[[1L]]
  clock <- function(name) sum(unlist(lapply(record$blocks, `[[`, name)))
  # The code's own threads and processes may be the load.
  is_alone <- clock("thread.cpu") + clock("child.cpu") < 0.05 * clock("cpu")
  if (first$info$sampler != "proftree" || !first$view$real.time || !is_alone) {
    return(record)
  }
  waits <- Map(function(x, blocks) {
    block_sums(x, blocks, x$samples$duration - x$samples$cpu, x$samples$waiting)
  }, record$profiles, record$blocks)
  slowdown <- max((clock("wall") - sum(unlist(waits))) / clock("cpu"), 1)
  record$profiles <- lapply(record$profiles, function(x) {
    rows <- which(!is_worker_sample(x))
    own <- take_rows(x$samples[c("duration", "cpu", "waiting")], rows)
    x$samples$duration[rows] <-
      slowdown * own$cpu + own$waiting * (own$duration - own$cpu)
    x
  })
  record$blocks <- Map(function(blocks, wait) {
    replace(blocks, "wall", list(slowdown * blocks$cpu + wait))
  }, record$blocks, waits)
  record$shared <- c(record$shared, "load")
  record
}

# Shares out the time of all collections. `weigh(record, seconds)` takes each
# version's seconds of collecting by block, and returns weights of that shape,
# or NULL.
share_collections <- function(record, weigh) {
  collecting <- function(column) {
    Map(function(x, blocks) {
      block_sums(x, blocks, sample_column(x, column), is_collection(x))
    }, record$profiles, record$blocks)
  }
  spent <- list(duration = collecting("duration"), cpu = collecting("cpu"))
  weights <- if (sum(unlist(spent$duration)) > 0) weigh(record, spent$duration)
  if (is.null(weights)) {
    return(record)
  }
  for (version in seq_along(weights)) {
    share <- weights[[version]] / sum(unlist(weights))
    due <- lapply(spent, function(seconds) share * sum(unlist(seconds)))
    blocks <- record$blocks[[version]]
    blocks$wall <- blocks$wall + due$duration - spent$duration[[version]]
    blocks$cpu <- blocks$cpu + due$cpu - spent$cpu[[version]]
    record$blocks[[version]] <- blocks
    record$profiles[[version]] <-
      replace_collections(record$profiles[[version]], blocks, due)
  }
  record$shared <- c(record$shared, "collections")
  record
}

is_collection <- function(x) {
  is_gc_stack(x)[x$samples$stack + 1L] & !is_worker_sample(x)
}

# Puts one collection in each block, of the `duration` and `cpu` that are `due`.
replace_collections <- function(x, blocks, due) {
  is_replaced <- is_collection(x)
  x <- add_marker_stacks(x, "<GC>")
  row <- c(due, list(
    stack = length(x$stacks$parent), run = as.integer(blocks$first.run),
    waiting = FALSE, process = 1L
  ))
  x$samples <- Map(function(values, name) {
    if (name %in% names(due)) {
      values[is_replaced] <- 0
    }
    c(values, rep_len(row[[name]] %||% 0, length(blocks$runs)))
  }, x$samples, names(x$samples))
  x
}

# A collection starts when either the vectors or the cons cells fill their heap.
# If each version has the same share of both, it does not matter which.
weigh_by_garbage <- function(record, seconds) {
  bytes <- lapply(c("alloc", "cons"), function(column) {
    Map(function(x, blocks) {
      values <- pmax(sample_column(x, column), 0, na.rm = TRUE)
      block_sums(x, blocks, values, TRUE)
    }, record$profiles, record$blocks)
  })
  shares <- lapply(bytes, function(kind) proportions(vapply(kind, sum, 0)))
  if (isTRUE(all(abs(shares[[1L]] - shares[[2L]]) < similar_shares))) {
    Map(`+`, bytes[[1L]], bytes[[2L]])
  }
}

# A full collection comes after so many small ones, whoever started those.
weigh_by_small_collections <- function(record, seconds) {
  all <- unlist(seconds)
  all <- sort(all[all > 0], decreasing = TRUE)
  rare <- floor(rare_share * length(all))
  longest <- max(all[[rare + 1]], 3 * stats::median(all))
  if (longest < all[[1L]]) lapply(seconds, pmin, longest)
}

# R's CPU timer leaves one row for all the waiting, which would pass for a fluke
# of the last run. This cuts it into samples, and deals them out to blocks of so
# many `runs` in proportion to `waits`.
spread_unseen_waits <- function(x, runs = x$info$runs, waits = 1) {
  if (x$info$sampler != "timer") {
    return(x)
  }
  is_wait <- x$samples$stack %in% which(stack_names(x) == "<waiting>")
  row <- utils::tail(which(is_wait & !is_worker_sample(x)), 1L)
  if (length(row) == 0L || sum(waits) == 0) {
    return(x)
  }
  seconds <- x$samples$duration[[row]] * proportions(waits)
  counts <- pmin(ceiling(seconds / timer_interval(NULL)), 1e4)
  block <- rep(seq_along(counts), counts)
  x$samples$run <- sample_column(x, "run")
  added <- take_rows(x$samples, rep(row, length(block)))
  added$run <- spread_over_runs(
    block, list(first.run = offsets(runs) + 1, runs = runs)
  )
  added$duration <- (seconds / counts)[block]
  x$samples <- Map(c, take_rows(x$samples, -row), added)
  x
}
