# The heap over time.

heap_colours <- c(vectors = "#F7B977", `cons cells` = "#DEDAD3")

plot_memory <- function(x, canvas) {
  # Room for the labels of the levels.
  indent <- 0.4 * canvas$scale
  canvas$margins[["left"]] <- canvas$margins[["left"]] + indent
  canvas$width <- canvas$width - indent
  samples <- heap_samples(x)
  xlim <- time_limits(samples)
  slices <- heap_slices(samples, xlim, ceiling(canvas$width * 100))
  peak <- max(0, slices$ymax)
  subtitle <- describe_figures(x, FALSE, "heap size")
  if (peak == 0 || diff(xlim) == 0) {
    draw_empty(canvas, subtitle)
    return(new_table(slices))
  }
  set_window(canvas, xlim)
  draw_titles(canvas, xlim[[1L]], sprintf(
    "%s, peak %s", subtitle, format_bytes(peak)
  ))
  lanes <- split(seq_along(slices$lane), slices$lane)
  height <- canvas$height / length(lanes)
  names <- if (length(lanes) > 1L) lane_names(x)
  for (i in seq_along(lanes)) {
    lane <- take_rows(slices, lanes[[i]])
    name <- names[lane$lane[[1L]]]
    draw_heap(lane, name, canvas$scale, xlim, peak, -i * height, height)
  }
  draw_axis(canvas, xlim, time_units, -canvas$height)
  draw_heap_legend(canvas, xlim[[1L]], sum(slices$collections))
  new_table(slices)
}

# The samples with heap levels, by lane: the main process's if it has any.
heap_samples <- function(x) {
  vectors <- x$samples$small + x$samples$large
  samples <- list(
    lane = sample_column(x, "process"), end = x$samples$time,
    length = sample_lengths(update(x, real.time = TRUE)), vectors = vectors,
    heap = vectors + x$samples$nodes,
    is.gc = is_gc_stack(x)[x$samples$stack + 1L]
  )
  is_kept <- is.finite(samples$heap)
  is_main <- is_kept & !is_worker_sample(x)
  is_kept <- if (any(is_main)) is_main else is_kept
  if (!all(is_kept)) {
    samples <- take_rows(samples, is_kept)
  }
  if (is.unsorted(samples$lane)) {
    samples <- take_rows(samples, order(samples$lane, method = "radix"))
  }
  add_pieces(samples)
}

# A `piece` is a stretch of one lane from which no sample was removed. A row
# that only records an allocation lies within the sample after it, and takes
# its part of that `length`.
add_pieces <- function(samples) {
  shift <- samples$lane * (max(0, samples$end) + 1)
  end <- samples$end + shift
  start <- rev(cummin(rev(end - samples$length)))
  last_end <- c(-Inf, end)[seq_along(end)]
  samples$piece <- cumsum(start > last_end + shortest_gap)
  if (min(1, samples$length) == 0) {
    samples$length <- pmax(end - pmax(start, last_end), 0)
  }
  samples
}

# The samples at which a collection ends. A fall in the heap is a collection of
# its own unless a sample just caught R collecting.
collection_rows <- function(samples) {
  is_gc <- samples$is.gc
  piece <- samples$piece
  caught <- which(is_gc)
  goes_on <- is_gc[caught + 1L] & piece[caught + 1L] == piece[caught]
  fell <- which(samples$heap < c(0, samples$heap)[seq_along(piece)])
  is_own <- !is_gc[fell] & !is_gc[fell - 1L] & piece[fell] == piece[fell - 1L]
  c(caught[!is_true(goes_on)], fell[is_own])
}

# At most `count` slices for each lane, which keep the peaks.
heap_slices <- function(samples, xlim, count) {
  width <- max(diff(xlim), 1e-9) / count
  bin <- as.integer((samples$end - xlim[[1L]]) / width)
  last <- run_ends(bin, samples$lane)
  first <- last - diff(c(0L, last)) + 1L
  slice <- rep.int(seq_along(last), last - first + 1L)
  peaks <- function(levels) group_maxima(levels, slice, length(last))
  list(
    xmin = samples$end[first] - samples$length[first], xmax = samples$end[last],
    ymin = numeric(length(last)), ymax = peaks(samples$heap),
    vectors = peaks(samples$vectors),
    collections = tabulate(slice[collection_rows(samples)], length(last)),
    lane = samples$lane[last]
  )
}

# One lane, `height` inches high from `bottom`, with its marks along the top.
draw_heap <- function(slices, name, scale, xlim, peak, bottom, height) {
  strip <- min(0.16 * scale, height / 4)
  to_y <- function(bytes) bottom + bytes / peak * (height - 1.5 * strip)
  ticks <- axis_ticks(c(0, peak), byte_units, min(5, height / scale / 0.5))
  # The outline drops to the floor across a gap that is wide enough to see.
  is_cut <- c(slices$xmin[-1L], Inf) - slices$xmax > diff(xlim) / 500
  is_start <- c(TRUE, is_cut[-length(is_cut)])
  is_corner <- rbind(is_start, TRUE, TRUE, is_cut)
  x <- rbind(slices$xmin, slices$xmin, slices$xmax, slices$xmax)[is_corner]
  tops <- lapply(slices[c("vectors", "ymax")], function(level) {
    rbind(0, level, level, 0)[is_corner]
  })
  for (layer in 2:1) {
    graphics::polygon(
      x, to_y(tops[[layer]]), col = heap_colours[[layer]], border = NA
    )
  }
  graphics::segments(
    xlim[[1L]], to_y(ticks), xlim[[2L]], to_y(ticks),
    col = "#F2F2F2", lwd = 0.7
  )
  edge <- to_y(replace(tops$ymax, tops$ymax == 0, NA))
  graphics::lines(x, edge, col = "#59524A", lwd = 0.8)
  draw_collections(slices$xmax[slices$collections > 0L], to_y(peak), strip)
  if (height > 0.4 * scale) {
    gap <- graphics::xinch(0.06 * scale)
    draw_text(
      xlim[[1L]] - gap, to_y(ticks), names(ticks), 8 * scale,
      adj = 1, col = muted_colour
    )
    draw_text(
      xlim[[1L]] + gap, bottom + 0.1 * scale, device_text(as.character(name)),
      8 * scale
    )
  }
}

draw_collections <- function(x, y, strip) {
  y <- rep(y + 0.4 * strip, length(x))
  graphics::segments(
    x, y, x, y + 0.7 * strip,
    col = box_styles["GC", "fill"], lwd = 1.2, lend = "butt"
  )
}

draw_heap_legend <- function(canvas, left, collections) {
  labels <- c(names(heap_colours), if (collections > 0) {
    sprintf("collections (%s seen)", format_count(collections))
  })
  draw_legend(canvas, left, -canvas$height, labels, function(i, place) {
    if (i <= length(heap_colours)) {
      fill_places(place, heap_colours[[i]])
    } else {
      strip <- (place$ymax - place$ymin) / 0.7
      draw_collections(place$xmax, place$ymin - 0.4 * strip, strip)
    }
  })
}
