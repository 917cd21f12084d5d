# Draws a chart from R/plot-layout.R that also has `units`, a `subtitle`, and
# for each box a `style` and perhaps a `note`.

# Styles differ in lightness, hatching or type as well as in hue. The legend has
# them in this order, by name.
box_style <- function(fill, hatch = NA_character_, ink = "#1F1F1F") {
  c(fill = fill, hatch = hatch, ink = ink)
}

box_styles <- rbind(
  root = box_style("#DEDAD3"),
  CPU = box_style("#F7B977"),
  `R code` = box_style("#F7B977"),
  native = box_style("#9ED3A4"),
  waiting = box_style("#DCEBF7", hatch = "#9FC5E5"),
  `partly waiting` = box_style("#F7B977"),
  GC = box_style("#55416B", ink = "#FFFFFF"),
  `brief calls` = box_style("#E9DCCB"),
  `got faster` = box_style("#9CC7E8"),
  `got slower` = box_style("#F6B3A0", hatch = "#E8866C"),
  `no clear change` = box_style("#E6E3DE"),
  vanished = box_style("#1F5C8F", ink = "#FFFFFF"),
  appeared = box_style("#A3321A", hatch = "#7A210E", ink = "#FFFFFF")
)

# Returns the boxes as users get them.
draw_chart <- function(chart, canvas, upward, columns = NULL) {
  boxes <- chart$boxes
  rows <- chart_rows(chart$levels, canvas, upward)
  boxes <- place_boxes(boxes, rows)
  boxes$label <- character(length(boxes$id))
  if (rows$bottom == 0) {
    draw_empty(canvas, chart$subtitle)
  } else {
    set_window(canvas, chart$xlim)
    waits <- place_boxes(chart$waits, rows)
    draw_shades(place_boxes(chart$shades, rows))
    draw_boxes(boxes, waits, rows$height)
    boxes$label <- draw_labels(boxes, chart$units, rows$height, canvas$scale)
    draw_cuts(place_boxes(chart$cuts, rows), upward, min(2, rows$height * 15))
    draw_frame(chart, canvas, rows$bottom)
  }
  boxes$native <- !is.na(boxes$library)
  new_table(boxes[c(
    "id", "depth", "name", "value", "xmin", "xmax", "ymin", "ymax", "label",
    "lane", "native", columns
  )])
}

# The `height` of a level, the y of each lane's `root` edge, and the `bottom`.
chart_rows <- function(levels, canvas, upward) {
  gaps <- lane_gap * (levels > 0)
  count <- max(0, sum(levels + gaps) - lane_gap)
  height <- min(highest_level * canvas$scale, canvas$height / count)
  list(
    height = height, upward = upward, bottom = -count * height,
    root = -(offsets(levels + gaps) + upward * levels) * height
  )
}

place_boxes <- function(boxes, rows) {
  steps <- if (rows$upward) boxes$level else -1 - boxes$level
  boxes$ymin <- rows$root[boxes$lane] + steps * rows$height
  boxes$ymax <- boxes$ymin + rows$height
  boxes
}

draw_styled <- function(places, style, fill = box_styles[style, "fill"]) {
  fill_places(places, fill)
  hatch <- rep_len(box_styles[style, "hatch"], length(places$xmin))
  for (colour in unique(hatch[!is.na(hatch)])) {
    hatch_places(take_rows(places, hatch %in% colour), colour)
  }
}

draw_shades <- function(shades) {
  greys <- grDevices::colorRampPalette(c("#FAF6F0", "#DFCDB5"))(6L)
  fill_places(shades, greys[pmin(6, 1 + floor(6 * sqrt(shades$share %||% 0)))])
}

draw_boxes <- function(boxes, waits, height) {
  is_waiting <- boxes$style == "waiting"
  others <- take_rows(boxes, !is_waiting)
  draw_styled(others, others$style, box_fills(others))
  draw_strips(waits)
  draw_styled(take_rows(boxes, is_waiting), "waiting")
  # An outline would hide a thin box.
  is_thick <- pmin(box_inches(boxes), height) > 0.03
  fill_places(take_rows(boxes, is_thick), NA, "white")
}

box_inches <- function(boxes) {
  (boxes$xmax - boxes$xmin) / graphics::xinch(1)
}

draw_strips <- function(waits) {
  waits$ymax <- waits$ymin + (waits$ymax - waits$ymin) * 0.18
  fill_places(waits, "#5B9BD0")
}

# R functions vary a little by name, so that the eye can follow one.
box_fills <- function(boxes) {
  fills <- unname(box_styles[boxes$style, "fill"])
  rows <- which(boxes$style %in% c("CPU", "R code"))
  names <- unique(boxes$name[rows])
  hash <- vapply(names, function(name) sum(as.double(charToRaw(name))), 0)
  tints <- c("#F7B977", "#F9C98B", "#F5AC70", "#FAD49B", "#F7BF8E")
  replace(fills, rows, tints[hash %% 5 + 1][match(boxes$name[rows], names)])
}

# Returns each box's label.
draw_labels <- function(boxes, units, height, scale) {
  points <- floor(min(9 * scale, height * 72 * 0.76))
  padding <- 0.035 * scale
  room <- box_inches(boxes) - 2 * padding
  labels <- character(length(room))
  font <- ifelse(is.na(boxes$library), 1L, 3L)
  for (face in if (points >= 4) c(1L, 3L)) {
    rows <- which(font == face & room > points / 72)
    some <- take_rows(boxes, rows)
    labels[rows] <- fit_labels(some, units, room[rows], points, face)
    draw_text(
      some$xmin + graphics::xinch(padding), some$ymin + height / 2,
      labels[rows], points,
      col = box_styles[some$style, "ink"], font = face
    )
  }
  labels
}

# The note goes first, then the number, then the end of the name. A very long
# name gives way to the number.
fit_labels <- function(boxes, units, room, points, font) {
  name <- device_text(boxes$text)
  number <- sprintf("  %s", format_quantity(boxes$value, units))
  left <- room - text_inches(number, points, font)
  has_number <- left >= pmin(text_inches(name, points, font), points / 6)
  name <- shorten_text(name, ifelse(has_number, left, room), points, font)
  labels <- paste0(name, ifelse(has_number, number, ""))
  noted <- sprintf("%s  %s", labels, boxes$note %||% "")
  has_note <- has_number & nzchar(boxes$note %||% "") &
    text_inches(noted, points, font) <= room
  replace(labels, has_note, noted[has_note])
}

draw_cuts <- function(boxes, upward, lwd = 2) {
  y <- if (upward) boxes$ymax else boxes$ymin
  graphics::segments(
    boxes$xmin, y, boxes$xmax, y,
    lwd = lwd, lty = "11", lend = "butt", col = muted_colour
  )
}

draw_frame <- function(chart, canvas, bottom) {
  left <- chart$xlim[[1L]]
  draw_titles(canvas, left, chart$subtitle)
  draw_axis(canvas, chart$xlim, chart$units, bottom)
  keys <- intersect(rownames(box_styles)[-1L], c(
    chart$boxes$style, if (length(chart$waits$xmin)) "partly waiting",
    if (length(chart$shades$xmin)) "brief calls"
  ))
  keys <- if (!identical(keys, "R code")) keys
  labels <- c(keys, if (length(chart$cuts$xmin)) "deeper calls not drawn")
  draw_legend(canvas, left, bottom, labels, function(i, place) {
    if (i > length(keys)) {
      place$ymin <- (place$ymin + place$ymax) / 2
      return(draw_cuts(place, upward = FALSE))
    }
    draw_styled(place, keys[[i]])
    if (keys[[i]] == "partly waiting") {
      draw_strips(place)
    }
  })
}
