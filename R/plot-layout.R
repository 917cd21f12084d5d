# Where boxes go. Nothing here draws.
#
# `nodes` is a forest, parents first: `id`, `parent`, `depth`, `name`, `library`
# and `value`, and any other columns, which the boxes inherit. A chart has
#   boxes    those, and `lane`, `level`, `xmin`, `xmax` and `text`
#   waits    `lane`, `level`, `xmin` and `xmax` of the waiting
#   cuts     the same, of the places whose callees are left out
#   shades   the same, and the `share` of each that brief calls take
#   levels   how many there are in each lane
#   xlim

# In inches.
narrowest_box <- 0.004
narrowest_span <- 0.025

# In levels.
lane_gap <- 0.6

# The rows of a forest that are wide enough to draw.
wide_rows <- function(parent, value, canvas) {
  which(value > smallest_value(max(0, value[is.na(parent)]), canvas))
}

smallest_value <- function(whole, canvas) {
  whole * narrowest_box / canvas$width
}

# Siblings are in order of `rank` if there is one, otherwise of `value`.
icicle_chart <- function(nodes, canvas, depth) {
  whole <- max(0, nodes$value[is.na(nodes$parent)])
  nodes <- keep_nodes(nodes, wide_rows(nodes$parent, nodes$value, canvas))
  nodes$lane <- cumsum(is.na(nodes$parent))
  nodes <- fit_nodes(nodes, whole, canvas, depth, max(1L, nodes$lane))
  nodes <- keep_nodes(nodes, which(nodes$shown == seq_along(nodes$id)))
  levels <- lane_levels(nodes, whole, canvas, depth)
  is_kept <- nodes$level < levels[nodes$lane]
  nodes$is.cut <- seq_along(is_kept) %in% nodes$parent[!is_kept]
  boxes <- keep_nodes(nodes, which(is_kept))
  boxes$xmin <- sum_above(boxes$parent, sibling_offsets(boxes))
  boxes$xmax <- boxes$xmin + boxes$value
  boxes$text <- box_text(boxes)
  waits <- take_rows(boxes, which(boxes$wait > smallest_value(whole, canvas)))
  waits$xmin <- waits$xmax - waits$wait
  list(
    boxes = boxes, waits = waits, cuts = take_rows(boxes, boxes$is.cut),
    levels = levels, xlim = c(0, whole)
  )
}

sibling_offsets <- function(nodes) {
  parent <- replace(nodes$parent, is.na(nodes$parent), 0L)
  rows <- order(parent, -(nodes$rank %||% nodes$value), method = "radix")
  before <- offsets(nodes$value[rows])
  offset <- replace(before, rows, before - before[first_match(parent[rows])])
  offset * (parent > 0L)
}

# Adds each node's `level`, the node that it is `shown` as, and how many `calls`
# that stands for. Chains are shortened, the longest first, until the nodes that
# are wide enough for a label fit.
fit_nodes <- function(nodes, whole, canvas, depth, lanes) {
  count <- length(nodes$id)
  fitted <- c(nodes, list(
    level = nodes$depth, shown = seq_len(count), calls = rep(1L, count)
  ))
  is_wide <- nodes$value > whole / 25
  for (shortest in if (is.null(depth)) c(16L, 8L, 4L, 2L)) {
    if (max(0, fitted$level[is_wide]) + 1 <= canvas$levels / min(lanes, 3L)) {
      break
    }
    changes <- shorten_chains(nodes, shortest)
    fitted[names(changes)] <- changes
  }
  fitted
}

# A link has nearly all of its caller's value, and passes nearly all of its own
# to one callee. The first of `shortest` or more in a row stands for them all.
shorten_chains <- function(nodes, shortest) {
  parent <- nodes$parent
  count <- length(parent)
  is_heir <- is_true(nodes$value > 0.95 * nodes$value[parent])
  is_link <- is_heir & occurs(parent[is_heir], count)
  first <- nearest_flagged(parent, !(is_link & is_true(is_link[parent])))
  is_hidden <- first != seq_len(count) &
    tabulate(first, count)[first] >= shortest
  shown <- replace(seq_len(count), is_hidden, first[is_hidden])
  list(
    parent = shown[parent], shown = shown, calls = tabulate(shown, count),
    level = sum_above(parent, !is_hidden) - 1
  )
}

box_text <- function(boxes) {
  text <- mark_native(boxes$name, boxes$library)
  rows <- which(boxes$calls > 1L)
  replace(text, rows, sprintf(
    "%s (+%s nested)", text[rows], format_count(boxes$calls[rows] - 1L)
  ))
}

# How many levels each lane gets. The deepest lanes give way first.
lane_levels <- function(boxes, whole, canvas, depth) {
  reached <- function(rows) {
    rows <- rows[order(boxes$level[rows], method = "radix")]
    levels <- numeric(max(0L, boxes$lane))
    replace(levels, boxes$lane[rows], boxes$level[rows] + 1)
  }
  levels <- reached(seq_along(boxes$lane))
  if (!is.null(depth)) {
    return(pmin(levels, depth + 1))
  }
  # A thin spike is no reason to make every label small.
  levels <- pmax(
    share_levels(levels, canvas$levels * 0.7),
    reached(which(boxes$value > whole / 100))
  )
  share_levels(levels, canvas$levels)
}

share_levels <- function(wanted, room) {
  limits <- seq_len(max(2, room))
  room <- room - lane_gap * (sum(wanted > 0) - 1)
  fits <- vapply(limits, function(limit) sum(pmin(wanted, limit)) <= room, NA)
  pmin(wanted, max(2L, limits[fits]))
}

# `samples` is from timeline().
timeline_chart <- function(nodes, samples, canvas, depth) {
  xlim <- time_limits(samples)
  bin <- diff(xlim) * narrowest_span / canvas$width
  whole <- max(nodes$value[is.na(nodes$parent)])
  nodes <- fit_nodes(nodes, whole, canvas, depth, max(1L, samples$lane))
  samples$row <- nodes$shown[samples$row]
  spans <- span_places(merge_samples(samples, nodes, bin), bin)
  levels <- lane_levels(spans, diff(xlim), canvas, depth)
  is_shown <- function(spans) spans$level < levels[spans$lane]
  boxes <- take_rows(spans, is_shown(spans) & !is.na(spans$row))
  boxes <- take_rows(boxes, order(boxes$lane, boxes$xmin, boxes$level))
  inherited <- nodes[c("id", "depth", "name", "library", "calls")]
  boxes <- c(boxes, take_rows(inherited, boxes$row))
  boxes$text <- box_text(boxes)
  cuts <- take_rows(spans, spans$level == levels[spans$lane])
  cuts$level <- cuts$level - 1L
  waits <- NULL
  if (!is.null(samples$cpu)) {
    # A sample's waiting is drawn at its end.
    samples$length <- pmax(samples$length - samples$cpu, 0, na.rm = TRUE)
    boxes$wait <- sum_within(samples, boxes, diff(xlim))
    waits <- span_places(merge_samples(samples, nodes, bin), bin)
    waits <- take_rows(waits, is_shown(waits) & waits$share > 0.5)
  }
  list(
    boxes = boxes, waits = waits, cuts = cuts, levels = levels, xlim = xlim,
    shades = take_rows(spans, is_shown(spans) & is.na(spans$row))
  )
}

time_limits <- function(samples) {
  if (length(samples$end) == 0L) {
    return(c(0, 0))
  }
  c(min(samples$end - samples$length), max(samples$end))
}

span_places <- function(spans, bin) {
  width <- replace(spans$length, is.na(spans$row), bin)
  list(
    row = spans$row, lane = spans$lane, level = spans$depth, xmin = spans$start,
    xmax = spans$start + width, value = spans$length,
    share = spans$length / width
  )
}

# For each box, the `length` of the samples that end in it. No lane lasts longer
# than `longest`, so the lanes can be laid end to end.
sum_within <- function(samples, boxes, longest) {
  ends <- cummax(samples$end + 2 * longest * samples$lane)
  sums <- c(0, cumsum(samples$length))
  up_to <- function(time) {
    sums[findInterval(time + 2 * longest * (boxes$lane + 1e-9), ends) + 1L]
  }
  up_to(boxes$xmax) - up_to(boxes$xmin)
}
