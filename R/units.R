# Figures stay plain numbers until they are shown.

time_units <- c(ns = 1e-9, us = 1e-6, ms = 1e-3, s = 1, min = 60, h = 3600)
byte_units <- c(B = 1, kB = 1e3, MB = 1e6, GB = 1e9, TB = 1e12)

format_time <- function(seconds) {
  format_quantity(seconds, time_units)
}

format_bytes <- function(bytes) {
  format_quantity(bytes, byte_units)
}

# Three significant digits, in the largest unit that leaves at least 1.
format_quantity <- function(values, units) {
  unit <- pmax(1L, findInterval(signif(abs(values), 3L), units))
  number <- formatC(
    signif(values / units[unit], 3L),
    format = "fg", width = 1L, decimal.mark = "."
  )
  ifelse(values == 0, "0", paste(number, names(units)[unit]))
}

# A column of one measure, blank for zero. All of it has the unit and decimals
# that show its `whole` to three digits or more, so that it adds up by eye.
format_measure <- function(values, measure, whole, unit = "auto") {
  units <- switch(measure,
    samples = ,
    dups = 1,
    alloc = ,
    release = ,
    cons = byte_units,
    time_units[if (unit == "auto") time_units <= 1 else unit]
  )
  unit <- units[max(1L, findInterval(whole / 10, units), na.rm = TRUE)]
  digits <- 0
  if (isTRUE(whole > 0) && measure != "samples") {
    digits <- min(max(2 - floor(log10(signif(whole / unit, 3L))), 0), 15)
  }
  cells <- format_fixed(values / unit, digits)
  if (!is.null(names(unit))) {
    cells <- paste(cells, names(unit), recycle0 = TRUE)
  }
  replace(cells, is.na(values) | values <= 0, "")
}

format_share <- function(values, whole) {
  cells <- paste0(format_fixed(100 * values / whole, 0), "%", recycle0 = TRUE)
  replace(cells, is.na(values) | values <= 0 | whole <= 0, "")
}

# What would round to zero is shown as less than the smallest step.
format_fixed <- function(values, digits) {
  step <- 10^-digits
  is_tiny <- which(values <= step / 2)
  text <- sprintf("%.*f", as.integer(digits), replace(values, is_tiny, step))
  if (digits == 0) {
    text <- gsub("(?<=\\d)(?=(\\d{3})+$)", ",", text, perl = TRUE)
  }
  replace(text, is_tiny, paste0("<", text[is_tiny]))
}

# Users' text with nothing left in it that can drive a terminal or reorder a
# line. Backslashes stay single, as they are in code and in paths.
display_text <- function(text) {
  text <- gsub("\\\\", "\\", encodeString(text), fixed = TRUE)
  gsub("[\u202a-\u202e\u2066-\u2069]", "?", text, perl = TRUE)
}
