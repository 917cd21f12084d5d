#' Plot the difference between two versions
#'
#' `plot()` draws the call trees of two versions on one scale, the old above the
#' new, with their paths in the same order. Each box is as wide as its time per
#' run in its own version, so a path that vanished shows in the upper tree and
#' one that appeared in the lower.
#'
#' Only a change that the comparison detected is coloured: blue for faster, and
#' red and hatched for slower. A path that vanished or appeared is darker. Where
#' there is room, a new box also gives the change in its time.
#'
#' @param x A comparison, from [prof_compare()] or [prof_diff()].
#' @param type `"icicle"` for callees under their callers, or `"flame"`.
#' @param version Which version to set against the first: its number or name.
#' @param main The title. By default it names the versions.
#' @inheritParams plot.prof_tree
#' @return Invisibly, a data frame of the boxes, as from [plot.prof_tree()],
#'   with each one's `version`, the `change` in its path's seconds, and the
#'   `verdict`. A path has the same `id` in both versions.
#' @examples
#' grow <- function(n) Reduce(function(x, i) c(x, sqrt(i)), seq_len(n), NULL)
#' fill <- function(n) vapply(seq_len(n), sqrt, 0)
#' plot(prof_compare(old = grow(3000), new = fill(3000), target.time = 0.2))
#' @export
plot.prof_comparison <- function(x, type = c("icicle", "flame"), version = 2L,
                                 depth = NULL, main = NULL, ...) {
  paths <- diff_tree(x, version)
  type <- if (missing(type)) "icicle" else type
  check_choice(type, c("icicle", "flame"))
  check_chart_arguments(depth, main, ...)
  versions <- attr(paths, "versions")
  main <- main %||% sprintf("%s against %s", versions[[2L]], versions[[1L]])
  invisible(with_canvas(main, function(canvas) {
    widths <- pmax(paths$old.total, paths$new.total)
    paths$id <- seq_along(widths)
    paths <- keep_nodes(paths, wide_rows(paths$parent, widths, canvas))
    chart <- icicle_chart(comparison_nodes(paths, versions), canvas, depth)
    chart$boxes <- style_changes(chart$boxes)
    chart$units <- time_units
    chart$subtitle <- paste(clock_name(x$profiles[[1L]]), "per run")
    columns <- c("version", "change", "verdict")
    draw_chart(chart, canvas, upward = type == "flame", columns)
  }))
}

# Each tree twice, old then new.
comparison_nodes <- function(paths, versions) {
  count <- length(paths$parent)
  row <- rep(seq_len(count), 2L)
  side <- rep(1:2, each = count)
  nodes <- c(
    take_rows(paths[c("id", "depth", "name", "library", "verdict")], row),
    list(
      is.new = side == 2L, version = versions[side],
      value = c(paths$old.total, paths$new.total),
      change = (paths$new.total - paths$old.total)[row],
      # Paths that only one version has go last, so the others line up.
      rank = pmin(paths$old.total, paths$new.total)[row]
    )
  )
  rows <- order(paths$worker[row], side, method = "radix")
  nodes$parent <- order(rows)[paths$parent[row] + (side - 1L) * count]
  take_rows(nodes, rows)
}

# A small path may be missing by chance, so only one that changed, or lies under
# one that did, counts as vanished or appeared.
style_changes <- function(boxes) {
  is_changed <- boxes$verdict %in% c("faster", "slower")
  is_alone <- is_under(boxes$parent, is_changed & boxes$rank == 0)
  style <- ifelse(is_changed, paste("got", boxes$verdict), "no clear change")
  style[is_alone] <- ifelse(boxes$is.new[is_alone], "appeared", "vanished")
  boxes$style <- style
  boxes$note <- ifelse(is_changed & boxes$is.new & !is_alone, sprintf(
    "(%s %s)", format_time(abs(boxes$change)), boxes$verdict
  ), "")
  roots <- which(boxes$depth == 0L)
  boxes$text[roots] <- paste0(
    boxes$version[roots], ifelse(boxes$id[roots] > 1L, ": workers", "")
  )
  boxes
}
