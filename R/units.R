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
  number <- formatC(signif(values / units[unit], 3L), format = "fg", width = 1L)
  ifelse(values == 0, "0", paste(number, names(units)[unit]))
}

# Users' text with nothing left in it that can drive a terminal.
display_text <- function(text) {
  encodeString(text)
}
