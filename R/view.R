#' Explore a profile interactively
#'
#' `prof_view()` opens the viewer in the RStudio or Positron pane or a browser,
#' and embeds it in R Markdown and Quarto documents. It loads nothing from the
#' network. For a page to keep or send, use `prof_write(x, "profile.html")`,
#' which needs no other package. Either holds the text of the profiled source
#' files.
#'
#' The viewer starts in the profile's current view (see [update.prof_tree()]),
#' and has switches for the measure and for folding.
#'
#' @section Graphs:
#' A box is a call path. Its width and its number are the same quantity: that
#' path's share of the measure. The function's total over all paths is named as
#' such, in the tooltip and under the graph. Waiting is striped, garbage
#' collection is dotted, and native frames are in italics, with their library.
#'
#' * **Icicle** and **Sunburst** merge equal paths, hottest first. Workers' time
#'   is a tree of its own.
#' * **Timeline** shows calls in the order they ran, with a lane for each
#'   worker. Its widths are always real time, and are not divided by the number
#'   of runs.
#'
#' Drag across the strip above the graph to select a time range. Every graph and
#' table then shows what happened in that range, not divided by the number of
#' runs.
#'
#' @section Tables:
#' **Tree**, **Functions**, **Calls** and **Source** have the figures of
#' [as.data.frame()][prof_tables], [prof_functions()], [prof_calls()] and
#' [prof_lines()]. Selecting a box shows the line that called it, and adds a
#' column with each line's share of that call path alone. Pointing at a line
#' lights up the boxes that ran from it. With workers, the last three show the
#' main process or the workers, whichever the graph is in.
#'
#' @section Mouse and keyboard:
#' | Action | Mouse | Key |
#' |---|---|---|
#' | Select | Click | Arrows |
#' | Zoom in | Double-click | Enter |
#' | Go back | **Back**, or the path above the graph | Backspace |
#' | Clear the selection, then the zoom | **Reset** | Escape |
#' | Zoom the timeline | Ctrl and the wheel, or pinch | `+`, `-` |
#' | Move along the timeline | Drag | Left, Right |
#' | Search, then visit each match | | `/`, then Enter |
#' | Change the graph | Tabs | `1`, `2`, `3` |
#'
#' @section Comparisons:
#' For the result of [prof_compare()] or [prof_diff()], the two versions are
#' drawn side by side to one scale, with their paths in the same order. A path
#' that vanished is on the left only, and one that appeared is on the right
#' only. Colour and a triangle mark the paths that are faster or slower.
#'
#' @param x A profile or a comparison.
#' @param width,height A CSS size such as `"100%"`, or a number of pixels. By
#'   default the viewer fills a pane, and is 700 pixels high in a document.
#' @param theme `"auto"` follows the system's choice of light or dark.
#' @return `prof_view()` returns an htmlwidget, which opens when printed.
#' @examplesIf requireNamespace("htmlwidgets", quietly = TRUE)
#' p <- prof_tree(lm(mpg ~ ., mtcars), target.time = 0.2)
#' viewer <- prof_view(p)
#' if (interactive()) viewer
#' @export
prof_view <- function(x, width = NULL, height = NULL, theme = "auto") {
  check_installed("htmlwidgets", "prof_view()")
  check_size(width)
  check_size(height)
  check_choice(theme, c("auto", "light", "dark"))
  data <- viewer_data(x)
  htmlwidgets::createWidget(
    "prof_view", list(data = data, theme = theme),
    width = width, height = height, package = "proftree",
    dependencies = list(viewer_dependency()),
    sizingPolicy = htmlwidgets::sizingPolicy(
      defaultWidth = "100%", defaultHeight = 700, padding = 0,
      browser.fill = TRUE, viewer.paneHeight = "maximize", knitr.figure = FALSE
    )
  )
}

check_size <- function(value, name = deparse(substitute(value))) {
  is_size <- tryCatch(
    length(value) == 1L && is_string(htmltools::validateCssUnit(value)) &&
      (is_string(value) || (is.finite(value) && value > 0)),
    error = function(condition) FALSE
  )
  if (!is.null(value) && !is_size) {
    stop_argument(name, "a CSS size such as \"100%\", or a number of pixels")
  }
}

viewer_dependency <- function() {
  htmltools::htmlDependency(
    "proftree-viewer", getNamespaceVersion("proftree")[[1L]],
    src = "htmlwidgets", package = "proftree", head = viewer_script(),
    all_files = FALSE
  )
}

#' The viewer in a Shiny app
#'
#' @param outputId The name of the output.
#' @param width,height A CSS size such as `"100%"`, or a number of pixels.
#' @param expr Code that returns [prof_view()] of a profile.
#' @param env The environment in which to evaluate `expr`.
#' @param quoted Whether `expr` is already quoted.
#' @return An element for the app's page, and a render function for its server.
#' @examplesIf interactive() && requireNamespace("shiny", quietly = TRUE)
#' shiny::shinyApp(
#'   shiny::fluidPage(prof_view_output("profile")),
#'   function(input, output) {
#'     output$profile <- render_prof_view(
#'       prof_view(prof_tree(lm(mpg ~ ., mtcars)))
#'     )
#'   }
#' )
#' @export
prof_view_output <- function(outputId, # nolint: object_name_linter.
                             width = "100%", height = "700px") {
  check_installed("htmlwidgets", "prof_view_output()")
  check_string(outputId)
  check_size(width)
  check_size(height)
  htmlwidgets::shinyWidgetOutput(
    outputId, "prof_view", width, height, package = "proftree"
  )
}

#' @rdname prof_view_output
#' @export
render_prof_view <- function(expr, env = parent.frame(), quoted = FALSE) {
  check_flag(quoted)
  check_installed("htmlwidgets", "render_prof_view()")
  check_installed("shiny", "render_prof_view()")
  if (!quoted) {
    expr <- substitute(expr)
  }
  htmlwidgets::shinyRenderWidget(expr, prof_view_output, env, quoted = TRUE)
}
