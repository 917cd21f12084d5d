# An outline says what is written where in one text:
#
# functions   `line` to `last`; `anchor`, the first line of its statement;
#             `parent`, the function that it is in, or 0; whether its body is
#             `braced`; `name`, or NA; whether it is `passed` to a call; and
#             `generic`, for an S4 method
# statements  `line`; `owner`, the function that it is in, or 0; and whether it
#             is `lazy`: in an argument, so that another frame evaluates it
# formals     the names of all the functions' arguments, and of loops' variables
#
# C also gives `receivers`: the `call` that each function is passed to, or NULL,
# and its `callee`.

# The outline of at least the code around `lines`, or NULL if it is not R code.
outline_text <- function(text, lines) {
  # Parsing is the slow part. In most code an unindented brace ends a function,
  # so the pieces between those can be left out.
  piece <- cumsum(c(TRUE, text == "}"))[seq_along(text)]
  needed <- text
  needed[!piece %in% piece[lines]] <- ""
  code <- parse_quietly(needed) %||% parse_quietly(text)
  if (is.null(code)) {
    return(NULL)
  }
  outline <- .Call(C_outline, code)
  outline$functions <- name_registered(outline$functions, outline$receivers)
  outline$receivers <- NULL
  outline
}

parse_quietly <- function(text, srcfile = new.env(parent = emptyenv())) {
  if (length(text) > 0L) {
    tryCatch(
      suppressWarnings(parse(text = text, srcfile = srcfile)),
      error = function(e) NULL
    )
  }
}

# Calls that give the function in them a name.
registrars <- c(
  "setMethod", "setReplaceMethod", "setGeneric", "assign", "makeActiveBinding",
  "set"
)

name_registered <- function(functions, receivers) {
  for (i in which(receivers$callee %in% registrars)) {
    callee <- receivers$callee[[i]]
    words <- registered_words(callee, as.list(receivers$call[[i]])[-1L])
    if (length(words) > 0L && isTRUE(all(nzchar(words, keepNA = TRUE)))) {
      functions$name[[i]] <- paste(words, collapse = ",")
      functions$passed[[i]] <- FALSE
      functions$generic[i[endsWith(callee, "Method")]] <- words[[1L]]
    }
  }
  functions
}

# A function's name, or a method's generic and classes.
registered_words <- function(callee, arguments) {
  first <- which(names(arguments) %in% c("f", "name", "x", "sym"))
  arguments <- arguments[union(first, seq_along(arguments))]
  words <- unlist(lapply(arguments, literal_strings), use.names = FALSE)
  if (endsWith(callee, "Method") && is.name(arguments[[1L]])) {
    words <- c(as.character(arguments[[1L]]), words)
  } else if (!is.character(arguments[[1L]])) {
    return(NULL)
  }
  switch(callee,
    setMethod = words,
    setReplaceMethod = c(paste0(words[[1L]], "<-"), words[-1L]),
    set = words[2L], # R6's `$set("public", "name", ...)`
    words[[1L]]
  )
}

# The strings in `"a"` or `signature(x = "a", y = "b")`.
literal_strings <- function(code) {
  is_list <- is.call(code) && !identical(code[[1L]], quote(`function`))
  parts <- if (is_list) as.list(code) else list(code)
  unlist(parts[vapply(parts, is.character, NA)], use.names = FALSE)
}

# Whether R could have logged each line. Without an outline, any may be.
has_code_at <- function(outline, line) {
  is.null(outline) |
    line %in% c(outline$statements$line, outline$functions$line)
}

# Whether a function, or one called `name`, has code at each line.
defines_at <- function(outline, line, name = NULL) {
  functions <- outline$functions
  owner <- c(outline$statements$owner, seq_along(functions$line))
  at <- c(outline$statements$line, functions$line)[owner > 0L]
  if (is.null(name)) {
    return(line %in% at)
  }
  own <- functions$name[owner]
  !is.na(name) & paste(line, name) %in% paste(at, own)[at %in% line]
}

# One outline for all the files, with a `file` column in each table.
bind_outlines <- function(outlines) {
  files <- which(lengths(outlines) > 0L)
  outlines <- outlines[files]
  bind <- function(table) {
    # A row for each column, and a column for each file.
    cells <- do.call(cbind, lapply(outlines, `[[`, table))
    columns <- apply(cells, 1L, unlist, use.names = FALSE, simplify = FALSE)
    c(columns, list(file = rep(files, lengths(cells["line", ]))))
  }
  functions <- bind("functions")
  statements <- bind("statements")
  before <- offsets(tabulate(functions$file, max(files)))
  renumber <- function(id, file) id + (id > 0L) * before[file]
  functions$parent <- renumber(functions$parent, functions$file)
  functions$name <- as_text(functions$name)
  functions$generic <- as_text(functions$generic)
  statements$owner <- renumber(statements$owner, statements$file)
  list(
    functions = functions, statements = statements,
    formals = as_text(unique(unlist(lapply(outlines, `[[`, "formals"))))
  )
}
