# Users' text as the exports and plots need it.

# Changes only the texts that have any of these ASCII characters. Most have
# none, and finding that out takes a tenth of the time of a regular expression.
change_having <- function(text, characters, change) {
  rows <- .Call(C_rows_having, text, paste(characters, collapse = ""))
  if (length(rows) > 0L) {
    text[rows] <- change(text[rows])
  }
  text
}

# Replaces each character that names one of `replacements`, in that order.
replace_characters <- function(text, replacements) {
  change_having(text, names(replacements), function(text) {
    for (old in names(replacements)) {
      text <- gsub(old, replacements[[old]], text, fixed = TRUE)
    }
    text
  })
}

control_escapes <- vapply(intToUtf8(c(1:31, 127L), TRUE), encodeString, "")

# Text on one line. Unlike display_text(), it does not depend on the locale.
escape_controls <- function(text) {
  replace_characters(text, control_escapes)
}

# The inside of a string, for JSON and for dot.
escape_quotes <- function(text) {
  replace_characters(escape_controls(text), c("\\" = "\\\\", "\"" = "\\\""))
}
