# What all console output shares. Text is cut to size while it is plain and is
# styled last. None of it passes through cli's templates, so braces in users'
# text are only braces.

narrowest_console <- 20L

# The width, the glyphs, and a sprintf() template for each style.
new_console <- function(width) {
  if (!is.null(width)) {
    check_number(width, narrowest_console, Inf, whole = TRUE)
  }
  width <- min(max(width %||% cli::console_width(), narrowest_console), 1e4)
  has_colour <- cli::num_ansi_colors() > 1L
  style <- function(paint) if (has_colour) as.character(paint("%s")) else "%s"
  c(
    list(
      width = width,
      bold = style(cli::style_bold),
      faint = style(cli::style_dim),
      hot = style(cli::col_red),
      note = style(cli::col_yellow),
      place = style(cli::col_cyan),
      native = style(cli::col_magenta)
    ),
    if (cli::is_utf8_output()) unicode_glyphs else ascii_glyphs
  )
}

unicode_glyphs <- list(
  cut = "\u2026", calls = "\u203a", called.by = "\u2039", trunk = "\u2502",
  fork = "\u251c\u2500", last = "\u2514\u2500", solid = "\u2588",
  shade = "\u2591"
)

ascii_glyphs <- list(
  cut = "...", calls = ">", called.by = "<", trunk = "|", fork = "|-",
  last = "`-", solid = "#", shade = "-"
)

paint <- function(text, style, where = TRUE) {
  where <- where & nzchar(text)
  replace(text, where, sprintf(style, text[where]))
}

# The columns that text takes on the screen, styled or not.
text_width <- function(text) {
  is_styled <- grepl("\033", text, fixed = TRUE)
  if (any(is_styled)) {
    text[is_styled] <- cli::ansi_strip(text[is_styled])
  }
  nchar(text, "width")
}

spaces <- function(count) {
  strrep(" ", pmax(count, 0L))
}

align_left <- function(text, width = max(0L, text_width(text))) {
  paste0(text, spaces(width - text_width(text)))
}

align_right <- function(text, width = max(0L, text_width(text))) {
  paste0(spaces(width - text_width(text)), text)
}

# Cuts plain text to `room` columns, and marks the cut.
clip_text <- function(text, room, console) {
  room <- rep_len(pmax(room, 0L), length(text))
  long <- which(nchar(text, "width") > room)
  if (length(long) > 0L) {
    kept <- strtrim(text[long], pmax(room[long] - nchar(console$cut), 0L))
    text[long] <- strtrim(paste0(kept, console$cut), room[long])
  }
  text
}

# Joins plain pieces into as few lines as hold them, breaking only between them.
wrap_pieces <- function(pieces, separator, console, room = console$width) {
  pieces <- clip_text(pieces, room, console)
  lines <- pieces[1L]
  for (piece in pieces[-1L]) {
    last <- length(lines)
    joined <- paste0(lines[[last]], separator, piece)
    if (nchar(joined, "width") <= room) {
      lines[[last]] <- joined
    } else {
      lines[[last + 1L]] <- piece
    }
  }
  lines
}

# Wraps sentences, keeping code in one piece so that it can be copied.
wrap_prose <- function(text, console, room = console$width) {
  between_words <- "(?<!=) (?!=|[^(]*\\))"
  words <- strsplit(paste(text, collapse = " "), between_words, perl = TRUE)
  if (length(text) > 0L) wrap_pieces(words[[1L]], " ", console, room)
}

# Each of the `notes` from a line of its own, after a blank one.
note_lines <- function(notes, console) {
  lines <- unlist(lapply(notes, wrap_prose, console), use.names = FALSE)
  if (length(lines) > 0L) c("", paint(lines, console$faint))
}

# Lines up plain `remarks` after `text`, if enough of `room` is left for them.
with_remarks <- function(text, remarks, room, console) {
  left <- room - max(text_width(text[nzchar(remarks)]), 0L) - 2L
  remarks <- clip_text(remarks, if (left >= 10L) left else 0L, console)
  paste0(align_left(text, room - left), paint(remarks, console$faint))
}

# Lines as they go out. Only a very narrow console leaves any to be cut here.
finish_lines <- function(lines, console) {
  lines <- sub(" +$", "", lines, perl = TRUE)
  is_long <- text_width(lines) > console$width
  if (any(is_long)) {
    plain <- cli::ansi_strip(lines[is_long])
    lines[is_long] <- clip_text(plain, console$width, console)
  }
  lines
}

# print() and format() of a list hand their own arguments on to its elements.
check_print_dots <- function(...) {
  inherited <- c(names(formals(print.default)), names(formals(format.default)))
  given <- c(...names(), character(...length()))[seq_len(...length())]
  unknown <- setdiff(given, inherited)
  do.call(check_dots_empty, stats::setNames(as.list(unknown), unknown))
}

workers_heading <- function(console) {
  heading <- "Workers, in worker-seconds (not part of the time above)"
  paint(clip_text(heading, console$width, console), console$bold)
}
