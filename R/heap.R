# Readers of a log take each rise in the heap levels for an allocation. Where
# samples were removed or logs joined, this lowers the levels so that they rise
# by no more than the samples that remain allocated.
close_heap_gaps <- function(x) {
  samples <- x$samples
  heap <- samples$small + samples$large + samples$nodes
  rows <- which(!is.na(heap) & samples$duration > 0)
  if (length(rows) < 2L || is.null(samples$alloc)) {
    return(x)
  }
  time <- samples$time[rows]
  is_gap <- abs(diff(time) - samples$duration[rows[-1L]]) > shortest_gap
  if (is_from_log(x)) {
    is_gap <- is_gap | diff(sample_column(x, "run")[rows]) != 0L
  }
  if (!any(is_gap)) {
    return(x)
  }
  growth <- function(name) {
    diff(cumsum(pmax(sample_column(x, name), 0, na.rm = TRUE))[rows])
  }
  room <- list(vectors = growth("alloc"), cells = growth("cons"))
  for (name in c("large", "small", "nodes")) {
    kind <- if (name == "nodes") "cells" else "vectors"
    levels <- samples[[name]][rows]
    rise <- pmax(diff(levels), 0)
    rise[is_gap] <- pmin(rise, room[[kind]])[is_gap]
    room[[kind]] <- room[[kind]] - rise
    risen <- cumsum(c(0, rise))
    x$samples[[name]][rows] <- risen + cummin(levels - risen)
  }
  x
}

# Anything shorter is rounding, in seconds.
shortest_gap <- 1e-6
