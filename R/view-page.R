# The viewer as one HTML page, made with base R alone.

write_html <- function(x, path) {
  data <- viewer_data(x)
  page <- c(
    "<!DOCTYPE html>",
    "<html lang=\"en\">",
    "<meta charset=\"utf-8\">",
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">",
    "<meta http-equiv=\"Content-Security-Policy\"",
    "  content=\"default-src 'none'; img-src data:;",
    "  script-src 'unsafe-inline'; style-src 'unsafe-inline'\">",
    "<link rel=\"icon\" href=\"data:,\">",
    "<title>proftree</title>",
    "<body style=\"margin: 0\">",
    "<noscript>This profile needs JavaScript.</noscript>",
    "<div id=\"viewer\" style=\"height: 100vh\"></div>",
    "<script id=\"profile\" type=\"text/plain\">", data, "</script>",
    viewer_script(),
    "<script>",
    "proftreeViewer(document.getElementById(\"viewer\"), { isPage: true })",
    "  .show(document.getElementById(\"profile\").textContent);",
    "</script>",
    "</html>"
  )
  connection <- file(path, "ab")
  on.exit(close(connection))
  writeLines(page, connection, useBytes = TRUE)
  invisible(path)
}

# A script element that defines `proftreeViewer()`. Browsers refuse to import
# modules from file://, so the modules are joined into one block, in which a
# name that two of them declare is a syntax error.
viewer_script <- function() {
  folder <- system.file("htmlwidgets", "viewer", package = "proftree")
  read <- function(pattern) {
    files <- list.files(folder, pattern, full.names = TRUE)
    paste(mapply(readChar, files, file.size(files), TRUE), collapse = "")
  }
  paste(
    "<script>\"use strict\"; {",
    gsub("(?m)^import [^;]*;|^export ", "", read("[.]js$"), perl = TRUE),
    paste0("const styles = String.raw`", read("[.]css$"), "`;"),
    "window.proftreeViewer = (host, options) =>",
    "  createViewer(host, styles, options);",
    "}</script>",
    sep = "\n"
  )
}
