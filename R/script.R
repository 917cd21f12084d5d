#' Profile a script
#'
#' `prof_script()` runs an R script once, as `Rscript` would, and profiles it
#' with its source kept, so that [prof_lines()] and [prof_source()] show its
#' lines. From a shell:
#'
#' ```
#' Rscript -e 'proftree::prof_script("analysis.R")'
#' ```
#'
#' The whole script is parsed first, so nothing runs if it has a syntax error.
#' The option `keep.source` is `TRUE` while it runs, so the files that it loads
#' with [source()] have lines too. The working directory does not change. After
#' an error, [prof_last()] has the profile so far. [quit()] ends R as usual, and
#' so leaves no profile.
#'
#' @param path The script's path.
#' @param ... Arguments for [prof_tree()], such as `interval` or `native`.
#' @param print.eval Whether visible values are printed, as by `Rscript`.
#'   Printing is what draws a ggplot, so it is part of the profile. `FALSE` is
#'   like [source()].
#' @param encoding The script's encoding, such as `"latin1"` or `"UTF-16"`.
#' @param eval.frame The environment that the script runs in.
#' @inheritParams prof_tree
#' @return A `prof_tree`.
#' @examples
#' script <- tempfile(fileext = ".R")
#' writeLines(c(
#'   "fit <- function() lm(mpg ~ ., mtcars)",
#'   "for (i in 1:100) fit()"
#' ), script)
#' prof_script(script, eval.frame = new.env())
#' @export
prof_script <- function(path, ..., print.eval = TRUE,
                        encoding = getOption("encoding"),
                        eval.frame = globalenv(), file = NULL) {
  check_string(path)
  check_flag(print.eval)
  check_string(encoding)
  check_script_dots(...)
  code <- parse_script(path, encoding)
  file <- reserve_log(file)
  block <- as_code(code)
  if (print.eval) {
    block <- print_values(block)
  }
  label <- as_text(enc2utf8(basename(path)))
  before <- prof_last()
  old <- options(keep.source = TRUE)
  finish <- function() {
    options(old)
    if (!identical(prof_last(), before)) {
      session$last <- as_script_profile(prof_last(), label)
    }
  }
  on.exit(finish())
  prof_tree(block, quoted = TRUE, times = 1, eval.frame = eval.frame, ...)
  on.exit()
  finish()
  write_reserved_log(prof_last(), file)
  prof_last()
}

check_script_dots <- function(...) {
  names <- c(...names(), rep("", ...length()))[seq_len(...length())]
  fixed <- c("expr", "times", "target.time", "quoted")
  wrong <- setdiff(names, setdiff(names(formals(prof_tree)), fixed))
  if (length(wrong) > 0L) {
    stop_proftree(
      "argument", "prof_script() runs a script once, and has no %s.",
      if (wrong[[1L]] %in% c(NA, "")) {
        "second argument without a name"
      } else {
        paste("argument", quote_text(wrong[[1L]]))
      }
    )
  }
}

read_script <- function(path, encoding) {
  connection <- file(normalizePath(path), "r", encoding = encoding, raw = TRUE)
  on.exit(close(connection))
  lines <- readLines(connection, warn = FALSE)
  # Only in a UTF-8 locale does readLines() drop a byte order mark.
  if (length(lines) > 0L && !l10n_info()[["UTF-8"]]) {
    lines[[1L]] <- sub(
      "^\\xef\\xbb\\xbf", "", lines[[1L]], perl = TRUE, useBytes = TRUE
    )
  }
  lines
}

parse_script <- function(path, encoding) {
  check_file(path)
  lines <- tryCatch(
    read_script(path, encoding),
    error = identity, warning = identity
  )
  if (!is.character(lines)) {
    stop_reading(lines, path)
  }
  if (!all(validEnc(lines))) {
    stop_proftree(
      "encoding",
      "Line %d of %s is not valid text. Give its `encoding`, such as %s.",
      which.min(validEnc(lines)), quote_text(path), "\"latin1\" or \"UTF-16\""
    )
  }
  srcfile <- srcfilecopy(path, lines, file.mtime(path), isFile = TRUE)
  # Given no text at all, parse() would read from the console.
  code <- tryCatch(
    parse(text = c(lines, ""), srcfile = srcfile),
    error = identity
  )
  if (!is.expression(code)) {
    message <- strsplit(as_text(conditionMessage(code)), "\n")[[1L]]
    stop_proftree(
      "syntax", "Nothing was run, because %s has a syntax error.\n%s",
      quote_text(path), paste(display_text(message), collapse = "\n")
    )
  }
  code
}

# Makes each statement print its value if that is visible, as R's top level
# does. The statement itself runs under just one more frame.
print_values <- function(block) {
  last <- new.env(parent = emptyenv())
  finish <- function(is_visible) {
    as.call(c(str2lang(finisher_name), last, is_visible))
  }
  statements <- lapply(as.list(block)[-1L], function(code) {
    if (has_head(code, silent_calls)) {
      return(code)
    }
    keep <- bquote(`[[<-`(.(last), "result", base::withVisible(.(code))))
    # Braces would hide the statement's line.
    call("if", bquote(.(keep)$result$visible), finish(TRUE), finish(FALSE))
  })
  `attributes<-`(as.call(c(block[[1L]], statements)), attributes(block))
}

silent_calls <- c("<-", "=", "<<-", "for", "while", "repeat")
finisher_name <- "proftree:::finish_statement"

# Has no source, however the package was loaded, so that it adds no line.
finish_statement <- utils::removeSource(function(last, is_visible) {
  result <- last$result
  last$result <- NULL
  if (is_visible) {
    # By this name, data.table knows not to print after `:=`.
    source <- function(x) base::print(x)
    environment(source) <- parent.frame()
    source(result$value)
  }
  # Or R would copy the value when the script next changed it.
  result$value <- 0
})

# The frames that print_values() added are the script's top-level code.
as_script_profile <- function(x, label) {
  name <- stack_names(x)
  parent <- x$stacks$parent
  in_function <- c(FALSE, is_under(parent, !is.na(name)))[parent + 1L]
  is_printer <- name %in% finisher_name
  added <- which(
    name %in% "base::withVisible" & !in_function | is_printer |
      name %in% "source" & c(FALSE, is_printer)[parent + 1L]
  )
  # With no line of its own, it is at the line of the statement.
  has_line <- !is.na(x$frames$line[x$stacks$frame[added]])
  x$stacks$frame[added[!has_line]] <- NA
  x <- compact_profile(make_top_level(x, added[has_line]))
  x$label <- label
  x
}
