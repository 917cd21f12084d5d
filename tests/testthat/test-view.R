test_that("prof_view() makes a widget with its own script", {
  skip_if_not_installed("htmlwidgets")
  x <- profile_of("f > g" = 2)
  widget <- prof_view(x, height = 300, theme = "dark")
  expect_s3_class(widget, c("prof_view", "htmlwidget"), exact = TRUE)
  expect_identical(widget$x, list(data = viewer_data(x), theme = "dark"))
  page <- htmltools::renderTags(widget)
  expect_match(page$html, "height:300px", fixed = TRUE)
  expect_identical(
    unlist(lapply(page$dependencies, `[[`, "head")), viewer_script()
  )
})

test_that("bad arguments are named", {
  skip_if_not_installed("htmlwidgets")
  x <- profile_of(f = 1)
  class <- "proftree_error_argument"
  expect_error(prof_view("f"), "`x` must be a profile", class = class)
  expect_error(prof_view(x, theme = "blue"), "`theme`", class = class)
  for (size in list(-1, Inf, NA, "wide", c(1, 2))) {
    expect_error(prof_view(x, width = size), "`width`", class = class)
  }
  expect_error(prof_view_output(1), "`outputId`", class = class)
})

test_that("a Shiny output follows its inputs", {
  skip_if_not_installed("htmlwidgets")
  skip_if_not_installed("shiny")
  element <- as.character(prof_view_output("profile", height = 200))
  expect_match(element, "id=\"profile\"", fixed = TRUE)
  profiles <- list(profile_of(f = 1), profile_of(g = 2))
  server <- function(input, output, session) {
    output$profile <- render_prof_view(prof_view(profiles[[input$which]]))
  }
  suppressPackageStartupMessages(shiny::testServer(server, {
    for (which in 1:2) {
      session$setInputs(which = which)
      sent <- jsonlite::fromJSON(output$profile)$x$data
      expect_identical(sent, viewer_data(profiles[[which]]))
    }
  }))
})
