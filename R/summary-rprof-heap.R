# summary_rprof()'s views of heap levels: "tseries" and "stats".

# The `log` with only its samples that have heap levels, and their `columns`.
heap_series <- function(log, diff) {
  samples <- log$profile$samples
  sizes <- log$sections$samples
  samples$section <- rep.int(seq_along(sizes), sizes)
  is_kept <- log$is_timed %||% (samples$stack > 0L)
  if (is.null(samples$small) || anyNA(samples$small)) {
    is_kept <- is_kept & !is.na(sample_column(log$profile, "small"))
  }
  if (!any(is_kept)) {
    stop_proftree("not_recorded", "No events were recorded with heap levels.")
  }
  wanted <- c("stack", "time", "duration", "section")
  samples <- samples[c(wanted, "small", "large", "nodes", "dups")]
  if (!all(is_kept)) {
    samples <- take_rows(samples, which(is_kept))
  }
  level <- function(values) {
    if (diff) .Call(C_rises, values, samples$section) else values
  }
  log$profile$samples <- samples
  list(log = log, columns = list(
    vsize.small = level(samples$small),
    vsize.large = level(samples$large),
    nodes = level(samples$nodes),
    duplications = samples$dups
  ))
}

series_labels <- function(series, tokens, index) {
  count <- as.integer(min(max(abs(index), 1), 1e9))
  tokens$top.level <- TRUE
  x <- series$log$profile
  .Call(C_token_labels, x, tokens, if (index > 0) count else -count)
}

series_table <- function(series, tokens, index) {
  labels <- lapply(index, function(count) {
    labels <- series_labels(series, tokens, count)
    labels$text[labels$id]
  })
  names(labels) <- paste0("stack:", index)
  table <- c(series$columns, labels)
  # R makes each of these strings only when it is first used.
  times <- as.character(series$log$profile$samples$time)
  structure(table, row.names = times, class = "data.frame")
}

series_statistics <- function(series, tokens, index, call) {
  labels <- series_labels(series, tokens, index)
  count <- tabulate(labels$id, length(labels$text))
  totals <- lapply(series$columns, function(values) {
    list(
      sum = sum_groups(values, labels$id, length(count)),
      max = group_maxima(values, labels$id, length(count))
    )
  })
  figures <- round(rbind(
    vsize.small = totals$vsize.small$sum / count,
    max.vsize.small = totals$vsize.small$max,
    vsize.large = totals$vsize.large$sum / count,
    max.vsize.large = totals$vsize.large$max,
    nodes = totals$nodes$sum / count,
    max.nodes = totals$nodes$max,
    duplications = totals$duplications$sum / count,
    tot.duplications = totals$duplications$sum,
    samples = count
  ))
  used <- which(count > 0L)
  used <- used[order(labels$text[used])]
  # print() of a `by` object writes its labels as they are.
  text <- labels$text[used]
  has_control <- grepl("[[:cntrl:]]", text)
  text[has_control] <- display_text(text[has_control])
  structure(
    lapply(used, function(label) figures[, label]),
    dim = length(used), dimnames = list(index = text),
    call = call, class = "by"
  )
}
