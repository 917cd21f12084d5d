# The Shiny app of the checks. Usage: Rscript app.R folder
library(proftree, warn.conflicts = FALSE)
setwd(commandArgs(trailingOnly = TRUE)[[1L]])

page <- shiny::fluidPage(
  shiny::radioButtons("name", "Profile", c("known", "odd", "none")),
  prof_view_output("first"),
  prof_view_output("second", height = "400px")
)

server <- function(input, output) {
  output$first <- render_prof_view({
    shiny::validate(shiny::need(input$name != "none", "Choose a profile."))
    prof_view(readRDS(paste0(input$name, ".rds")))
  })
  output$second <- render_prof_view(prof_view(readRDS("known.rds")))
}

shiny::runApp(
  shiny::shinyApp(page, server), host = "127.0.0.1", launch.browser = FALSE
)
