# The page around a chart: margins, titles, the axis, the legend and text.

# In inches, at `cex = 1`.
chart_margins <- c(bottom = 0.62, left = 0.25, top = 0.62, right = 0.25)
lowest_level <- 0.14
highest_level <- 0.34

# Calls `draw(canvas)` on a new plot. The canvas has its `width` and `height` in
# inches, the `scale` of its text, and the `levels` of labelled boxes that fit.
with_canvas <- function(main, draw) {
  old <- graphics::par(
    c("mar", "xpd", "xlog", "ylog", "usr", "xaxp", "yaxp")
  )
  on.exit(graphics::par(old))
  graphics::par(mar = rep(0, 4L), xpd = NA)
  graphics::plot.new()
  grDevices::dev.hold()
  on.exit(grDevices::dev.flush(), add = TRUE)
  size <- graphics::par("fin")
  scale <- min(graphics::par("cex") * graphics::par("ps") / 12, size / 2.5)
  margins <- chart_margins * scale
  height <- size[[2L]] - margins[["top"]] - margins[["bottom"]]
  draw(list(
    main = main, scale = scale, margins = margins, height = height,
    width = size[[1L]] - margins[["left"]] - margins[["right"]],
    levels = floor(height / (lowest_level * scale))
  ))
}

# From here on x is in `xlim`'s units, and y in inches up from the chart's top.
set_window <- function(canvas, xlim) {
  margins <- canvas$margins
  per_inch <- diff(xlim) / canvas$width
  graphics::plot.window(
    xlim + c(-margins[["left"]], margins[["right"]]) * per_inch,
    c(-canvas$height - margins[["bottom"]], margins[["top"]]),
    xaxs = "i", yaxs = "i"
  )
}

text_cex <- function(points) {
  max(1, points) / (graphics::par("ps") * graphics::par("cex"))
}

text_inches <- function(text, points, font = 1L) {
  graphics::strwidth(text, "inches", cex = text_cex(points), font = font)
}

draw_text <- function(x, y, text, points, adj = 0, col = graphics::par("fg"),
                      font = 1L) {
  if (length(text) > 0L) {
    graphics::text(
      x, y, text,
      adj = c(adj, 0.5), cex = text_cex(points), col = col, font = font
    )
  }
}

# Users' text on one line, in characters that the device has.
device_text <- function(text) {
  text <- escape_controls(enc2utf8(text))
  if (names(grDevices::dev.cur()) %in% c("pdf", "postscript", "xfig")) {
    text <- enc2utf8(iconv(text, "UTF-8", "latin1", sub = "Unicode"))
  }
  text
}

# As much of each text as fits its `room` in inches, or "" if that is too little
# to recognise.
shorten_text <- function(text, room, points, font = 1L) {
  width <- text_inches(text, points, font)
  rows <- which(width > room)
  size <- ceiling(nchar(text) * room / width)
  whole <- text
  while (length(rows) > 0L) {
    size[rows] <- size[rows] - 1
    text[rows[size[rows] < 3]] <- ""
    rows <- rows[size[rows] >= 3]
    text[rows] <- paste0(substr(whole[rows], 1L, size[rows]), "..")
    rows <- rows[text_inches(text[rows], points, font) > room[rows]]
  }
  text
}

muted_colour <- "#737373"

draw_titles <- function(canvas, left, subtitle) {
  scale <- canvas$scale
  title <- device_text(canvas$main %||% "")
  title <- shorten_text(title, canvas$width, 12 * scale, 2L)
  draw_text(left, 0.4 * scale, title, 12 * scale, font = 2L)
  subtitle <- shorten_text(device_text(subtitle), canvas$width, 9 * scale)
  draw_text(left, 0.19 * scale, subtitle, 9 * scale, col = muted_colour)
}

draw_empty <- function(canvas, subtitle) {
  set_window(canvas, c(0, 1))
  draw_titles(canvas, 0, subtitle)
  draw_text(
    0.5, -canvas$height / 2, "Nothing to draw", 10 * canvas$scale,
    adj = 0.5, col = muted_colour
  )
}

# Round values within `limits`, named by their labels, which share a unit.
axis_ticks <- function(limits, units, count) {
  unit <- units[max(1L, findInterval(limits[[2L]] / 2, units))]
  ticks <- pretty(limits / unit, max(1, count))
  slack <- diff(limits) / unit * 1e-6
  ticks <- ticks[ticks >= limits[[1L]] / unit - slack &
                   ticks <= limits[[2L]] / unit + slack]
  labels <- format(ticks, trim = TRUE, digits = 12L, scientific = FALSE)
  labels <- ifelse(ticks == 0, "0", paste(labels, names(unit)))
  stats::setNames(ticks * unname(unit), labels)
}

draw_axis <- function(canvas, xlim, units, y) {
  scale <- canvas$scale
  ticks <- axis_ticks(xlim, units, min(8, canvas$width / scale / 1.1))
  y <- y - 0.05 * scale
  graphics::segments(
    c(xlim[[1L]], ticks), y, c(xlim[[2L]], ticks),
    y - c(0, rep(0.04 * scale, length(ticks))),
    col = muted_colour, lwd = 0.8
  )
  draw_text(
    ticks, y - 0.13 * scale, names(ticks), 8 * scale,
    adj = 0.5, col = muted_colour
  )
}

# One row under the axis at `y`. `draw_key(i, places)` fills in a key.
draw_legend <- function(canvas, left, y, labels, draw_key) {
  if (length(labels) == 0L) {
    return()
  }
  inches <- 0.42 * canvas$scale + text_inches(labels, 8 * canvas$scale)
  scale <- canvas$scale * min(1, canvas$width / sum(inches))
  inch <- graphics::xinch(scale)
  x <- left + offsets(inches) / canvas$scale * inch
  y <- y - 0.42 * canvas$scale
  for (i in seq_along(labels)) {
    draw_key(i, list(
      xmin = x[[i]], xmax = x[[i]] + 0.2 * inch,
      ymin = y - 0.06 * scale, ymax = y + 0.06 * scale
    ))
  }
  draw_text(x + 0.25 * inch, y, labels, floor(8 * scale))
}

fill_places <- function(places, col, border = NA) {
  if (length(places$xmin) > 0L) {
    graphics::rect(
      places$xmin, places$ymin, places$xmax, places$ymax,
      col = col, border = border, lwd = 0.7
    )
  }
}

# Diagonal lines that carry on from one place to the next. rect(density =) would
# take a call for each.
hatch_places <- function(places, col) {
  inch <- graphics::xinch(1)
  spacing <- 0.06
  left <- places$xmin / inch
  right <- places$xmax / inch
  # A line is the points where x - y is a multiple of the spacing.
  first <- ceiling((left - places$ymax) / spacing)
  counts <- pmax(0, floor((right - places$ymin) / spacing) - first + 1)
  rows <- rep(seq_along(counts), counts)
  shift <- (first[rows] + sequence(counts) - 1) * spacing
  from <- pmax(left[rows], places$ymin[rows] + shift)
  to <- pmin(right[rows], places$ymax[rows] + shift)
  graphics::segments(
    from * inch, from - shift, to * inch, to - shift,
    col = col, lwd = 0.9, lend = "butt"
  )
}
