#' Plot a profile
#'
#' `plot()` draws a profile with base graphics, on any device. In every chart of
#' boxes, a box is as wide as the number written in it, and that number belongs
#' to its call path. Where a function has more time on other paths and there is
#' room, its total follows, as "all paths".
#'
#' * `"icicle"` puts callees under their callers, the largest on the left. The
#'   space that they leave is the caller's own. Figures are per run.
#' * `"flame"` is the same, with callees above their callers.
#' * `"time"` has a box for each stretch of time that a call was on the stack,
#'   over all runs. Calls too short to draw are a pale shade, darker where they
#'   take more of the time; `prof_filter(x, time = )` zooms in on them.
#' * `"memory"` is the size of R's heap over all runs, garbage included, with a
#'   mark for each collection that a sample fell in or that shrank the heap. It
#'   shows the main process; `prof_focus(x, "<workers>")` shows the workers.
#'
#' A box that is over 90% waiting is hatched, and any other has a strip along
#' its edge as long as its waiting. Garbage collection is dark, and a native
#' function is in italics with its library. Workers are drawn apart from the
#' main process, on the same scale: together in an icicle, and in a lane each
#' over time. In CPU time, each lane has its own clock, which starts at 0.
#'
#' @param x A profile.
#' @param type The kind of chart.
#' @param measure What widths stand for: `"total"`, the profile's own clock, or
#'   `"cpu"`, `"wait"`, `"gc"` or `"alloc"` (see [prof_tables]). The time chart
#'   takes the first two.
#' @param depth How many levels to draw below the root. By default as many as
#'   leave room for labels; if that is too few, each long chain of single calls
#'   becomes one box. `Inf` draws every level.
#' @param main The title.
#' @param ... Must be empty.
#' @return Invisibly, a data frame of the boxes, without those too narrow to
#'   see. `id`, `depth` and `name` are those of the box's row in
#'   `as.data.frame(x)`, not inverted for the time chart. `value` is its seconds
#'   or bytes, and equals `xmax - xmin`. `ymin` and `ymax` are in inches, with 0
#'   at the top of the chart. `label` is the text drawn, `lane` numbers the
#'   separate parts from the top, and `native` marks native functions.
#'
#'   For `"memory"`, a box is a slice of time in one `lane`, from `xmin` to
#'   `xmax`. `ymax` is the peak of the heap in bytes, `vectors` that of its
#'   vectors, and `collections` the number marked.
#' @seealso [prof_view()] to zoom and search, [prof_focus()] to plot a part.
#' @examples
#' p <- prof_tree(times = 1, {
#'   for (i in 1:50) lm(mpg ~ ., mtcars)
#'   Sys.sleep(0.05)
#' })
#' boxes <- plot(p)
#' head(boxes)
#' plot(p, "time")
#' plot(p, "memory")
#' plot(p, "flame", measure = "alloc")
#' @export
plot.prof_tree <- function(x, type = c("icicle", "flame", "time", "memory"),
                           measure = "total", depth = NULL, main = x$label,
                           ...) {
  check_profile(x)
  type <- if (missing(type)) "icicle" else type
  check_choice(type, c("icicle", "flame", "time", "memory"))
  check_choice(measure, switch(type,
    time = c("total", "cpu"),
    memory = "total",
    names(measure_titles)
  ))
  check_chart_arguments(depth, main, ...)
  check_recorded(x, if (type == "memory") "memory" else measure)
  if (measure == "cpu") {
    x$view$real.time <- FALSE
  }
  invisible(with_canvas(main, function(canvas) {
    switch(type,
      time = plot_timeline(x, canvas, depth),
      memory = plot_memory(x, canvas),
      plot_tree(x, canvas, measure, depth, upward = type == "flame")
    )
  }))
}

measure_titles <- c(
  total = NA, cpu = NA, wait = "waiting", gc = "garbage collection",
  alloc = "memory allocated"
)

check_chart_arguments <- function(depth, main, ...) {
  check_dots_empty(...)
  if (!is.null(depth)) {
    check_number(depth, max = Inf, whole = TRUE)
  }
  if (!is.null(main) && !is_string(main)) {
    stop_argument("main", "one string, or NULL")
  }
}

check_recorded <- function(x, what) {
  needs <- switch(what,
    cpu = ,
    wait = if (is.null(x$samples$cpu)) "both clocks",
    gc = if (!x$info$has.gc) "collections",
    alloc = if (is.null(x$samples$alloc)) "memory",
    memory = if (!all(c("small", "large", "nodes") %in% names(x$samples))) {
      "memory"
    }
  )
  if (!is.null(needs)) {
    stop_proftree(
      "not_recorded", "This profile was recorded without %s; %s", needs,
      "prof_tree() records everything that plot() draws."
    )
  }
}

plot_tree <- function(x, canvas, measure, depth, upward) {
  tree <- call_tree(x, columns = c("depth", "wait", measure))
  value <- tree$measures[[measure]]
  key <- row_ids(tree$fun, is_worker_row(tree))
  rows <- wide_rows(tree$parent, value, canvas)
  nodes <- chart_nodes(x, tree, value, rows)
  nodes$all.paths <- sum_once(tree$parent, value, key)[key[rows]]
  if (measure == "wait" || (measure == "total" && x$view$real.time)) {
    nodes$wait <- tree$measures$wait[rows]
  }
  chart <- icicle_chart(nodes, canvas, depth)
  boxes <- chart$boxes
  chart$units <- if (measure == "alloc") byte_units else time_units
  is_shared <- boxes$all.paths > boxes$value * 1.05
  chart$boxes$note <- ifelse(is_shared, sprintf(
    "(all paths: %s)", format_quantity(boxes$all.paths, chart$units)
  ), "")
  title <- measure_titles[[measure]]
  chart$subtitle <- paste0(
    describe_figures(x, TRUE, if (is.na(title)) clock_name(x) else title),
    if (measure == "alloc" && x$info$memory %in% "lower bound") ", at least",
    if (x$view$inverted) ", bottom up"
  )
  draw_profile_chart(chart, canvas, upward, has_cpu = !is.null(nodes$wait))
}

plot_timeline <- function(x, canvas, depth) {
  tree <- call_tree(
    x,
    inverted = FALSE, columns = c("depth", "total"), stacks = TRUE
  )
  samples <- timeline(x, tree)
  nodes <- chart_nodes(x, tree, tree$measures$total)
  chart <- timeline_chart(nodes, samples, canvas, depth)
  is_worker <- chart$boxes$depth == 0L & chart$boxes$id > 1L &
    !is.na(x$processes$worker)[chart$boxes$lane]
  chart$boxes$text[is_worker] <- lane_names(x)[chart$boxes$lane[is_worker]]
  chart$units <- time_units
  chart$subtitle <- paste0(describe_figures(x, FALSE), ", in order")
  draw_profile_chart(chart, canvas, FALSE, has_cpu = !is.null(samples$cpu))
}

chart_nodes <- function(x, tree, value, rows = NULL) {
  nodes <- list(
    id = seq_along(value), parent = tree$parent, depth = tree$depth,
    fun = tree$fun, value = value
  )
  if (!is.null(rows)) {
    nodes <- keep_nodes(nodes, rows)
  }
  nodes$name <- tree_names(tree, rows)
  nodes$library <- x$functions$library[nodes$fun]
  nodes
}

draw_profile_chart <- function(chart, canvas, upward, has_cpu) {
  boxes <- chart$boxes
  style <- rep(if (has_cpu) "CPU" else "R code", length(boxes$id))
  style[!is.na(boxes$library)] <- "native"
  style[which(boxes$wait > 0.9 * boxes$value)] <- "waiting"
  style[boxes$name == "<GC>"] <- "GC"
  style[boxes$depth == 0L] <- "root"
  chart$boxes$style <- style
  draw_chart(chart, canvas, upward)
}
