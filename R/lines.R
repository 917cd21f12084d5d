#' Time and memory by source line
#'
#' `prof_lines()` has a row for each line of source code that was sampled, by
#' `self` time. A line's `self` includes what it calls that has no source, so
#' `out <- rbind(out, row)` gets the time of `rbind()`. Its other measures
#' include all that it calls, and count once in a sample. R records the first
#' line of a statement, however many it has.
#'
#' @section Getting lines:
#' R knows the line only in code that was parsed with its source kept.
#'
#' | Code | Has lines |
#' |---|---|
#' | Typed at the console | Yes |
#' | In a knitr chunk | The profiled code, and each `name <- function` |
#' | From [source()] | With `keep.source = TRUE`, the default at the console |
#' | A script under `Rscript` | With [prof_script()] |
#' | A package from `pkgload::load_all()` | Yes |
#' | An installed package | With `INSTALL_opts = "--with-keep.source"` |
#' | A log | With `Rprof(line.profiling = TRUE)` |
#'
#' The profile keeps the text that R ran, so editing or deleting a file does not
#' change it. Code with no file gets a name such as `<console: f>` or
#' `<chunk setup>`.
#' For a log, the text is read from the `.R` files that it names. A file is left
#' out if it is newer than the log, is larger than 4 MiB, or has no statement at
#' a line that the log names, and so are all after the first 16 MiB.
#'
#' @section Function names:
#' R records the name in the call, such as `FUN`, `self$run` or `<Anonymous>`.
#' Where there is source, every table and picture has these instead:
#'
#' | Name | Meaning |
#' |---|---|
#' | `run` | The name that the function was defined with |
#' | `function (a.R:12)` | A function with no name, and where it starts |
#' | `helper (a.R:3)` | One of several functions named `helper` |
#' | `area,Circle` | One of several S4 methods of `area` that ran |
#'
#' R records no columns, so functions that are written on one line and called by
#' the same label are one `function (a.R:12)`.
#'
#' @param x A profile.
#' @return A data frame with the columns `file`, `line`, `fun` (the function
#'   that the line is written in), the measures of [prof_tables], and `source`
#'   (`NA` where the text was not found). If the profile has no lines it has no
#'   rows, and a message says how to get them.
#' @examples
#' script <- tempfile(fileext = ".R")
#' writeLines(c(
#'   "out <- NULL",
#'   "for (i in 1:300) {",
#'   "  row <- data.frame(i = i)",
#'   "  out <- rbind(out, row)",
#'   "}"
#' ), script)
#' p <- prof_script(script, eval.frame = new.env())
#' prof_lines(p)[c("line", "self", "alloc", "source")]
#' @export
prof_lines <- function(x) {
  check_profile(x)
  lines <- by_branch(x, line_table)
  if (length(lines$line) == 0L) {
    inform_no_lines(x)
  }
  lines$file <- x$files$path[lines$file]
  new_table(lines)
}

# The columns of prof_lines(), with `file` as an id.
line_table <- function(x) {
  key <- line_keys(x)
  frame <- first_appearances(key)
  file <- x$frames$file[frame]
  line <- x$frames$line[frame]
  measures <- measure_columns(.Call(C_frame_totals, x, key, length(frame)))
  fun <- at_lines(x$files$owner, file, line)
  if (anyNA(fun)) {
    fun[is.na(fun)] <- guess_owners(x, key, which(is.na(fun)))
  }
  columns <- c(
    list(file = file, line = line, fun = fun),
    measures,
    list(source = at_lines(x$files$text, file, line))
  )
  rows <- order(-measures$self, -measures$total, file, line, method = "radix")
  is_used <- measures$samples > 0L | measures$alloc > 0
  take_rows(columns, rows[which(is_used[rows])])
}

# Numbers the frames' lines from 1. A nameless file with no text stands for many
# pieces of code, so there the function is part of the line's identity.
line_keys <- function(x) {
  frames <- x$frames
  is_mixed <- is_nameless(x$files$path) & lengths(x$files$text) == 0L
  has_line <- which(!is.na(frames$file) & frames$line > 0L)
  frames <- take_rows(frames, has_line)
  key <- rep(NA_integer_, length(x$frames$line))
  key[has_line] <- row_ids(
    frames$file, frames$line, replace(frames$fun, !is_mixed[frames$file], 0L)
  )
  key
}

is_nameless <- function(path) {
  path %in% c("", "<console>", "<text>", "<expr>")
}

# `by_file` is a list of character vectors by line. NA where it has none.
at_lines <- function(by_file, file, line) {
  sizes <- lengths(by_file)
  position <- ifelse(line <= sizes[file], offsets(sizes)[file] + line, NA)
  as.character(unlist(by_file, use.names = FALSE))[as.integer(position)]
}

# Functions that run a block which their caller wrote, and so show its lines.
block_runners <- c(
  "doTryCatch", "tryCatchList", "tryCatch", "try", "withCallingHandlers",
  "doWithOneRestart", "withRestarts", "suppressWarnings", "suppressMessages",
  "eval", "evalq", "eval_tidy", "eval_bare", "withVisible", "system.time",
  "force", "identity"
)

# Without the text, a line belongs to the outermost frame that shows it, since
# those further in are evaluating its arguments.
guess_owners <- function(x, key, wanted) {
  frames <- x$frames
  stacks <- x$stacks
  name <- caller_names(x, frames$fun)
  is_runner <- name %in% block_runners
  stack <- match(wanted, key[stacks$frame])
  file <- frames$file[stacks$frame[stack]]
  owner <- name[stacks$frame[stack]]
  open <- which(is_runner[stacks$frame[stack]])
  owner[open] <- top_level_name
  while (length(open) > 0L) {
    stack[open] <- stacks$parent[stack[open]]
    open <- open[stack[open] > 0L]
    frame <- stacks$frame[stack[open]]
    is_found <- is_true(frames$file[frame] == file[open]) & !is_runner[frame]
    owner[open[is_found]] <- name[frame[is_found]]
    open <- open[!is_found]
  }
  owner
}

inform_no_lines <- function(x) {
  advice <- if (length(x$samples$stack) == 0L) {
    "It has no samples."
  } else if (is_from_log(x)) {
    paste(
      "Record the log with Rprof(line.profiling = TRUE), after loading the",
      "code with source(file, keep.source = TRUE)."
    )
  } else {
    paste(
      "Profile a script with prof_script(file), or first load the code with",
      "source(file, keep.source = TRUE) or pkgload::load_all(). Install a",
      "package with INSTALL_opts = \"--with-keep.source\"."
    )
  }
  inform_proftree("no_lines", "This profile has no source lines. %s", advice)
}
