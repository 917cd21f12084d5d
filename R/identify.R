# Works out which definition each frame is running. R logs the name in the call,
# its label, and the line that the frame is at. That line is usually in the
# frame's function, but a frame shows its caller's while it evaluates an
# argument or is being compiled, and none as it starts and ends. So the frames
# that identify themselves come first, and the others follow those that were
# called in the same way.

# The `m` in `pkg::m`, `x$m` or `x[["m"]]`.
own_label <- function(label) {
  rows <- grep("[$:[]", label, perl = TRUE)
  label[rows] <- sub(
    "^[[:alnum:]._]+(?|(?:\\$|:::?)(.+)|\\[\\[\"(.+)\"\\]\\])$", "\\1",
    label[rows], perl = TRUE
  )
  label
}

# Labels that say how a function was reached, and not which it is.
placeholder_pattern <- paste0(
  "^(<Anonymous>|\\.local|\\.nextMethod|[[:alnum:]._]+\\[\\[.+\\]\\]|",
  "\\.*(f|fn|fun|func|FUN|p|callback|handler))$"
)

base_names <- names(baseenv())

compiler_labels <- paste0(
  "compiler:::", c("tryCmpfun", "tryCompile", "checkCompilerOptions")
)

# What R runs on top of any function's frame.
overhead_labels <- c("<GC>", compiler_labels, "lazyLoadDBfetch")

# What each frame alone says, as rows of `functions`: the one `named` like its
# label; its line's `first` and `again`; the `alias` that an unfamiliar label
# stands for; and a stand-in for the functions on a `shared` line.
frame_clues <- function(x, outline, lines, key) {
  funs <- outline$functions[c("file", "line", "name", "generic")]
  label <- x$functions$name
  own <- own_label(label)
  is_base <- label %in% c(block_runners, base_names)
  is_open <- grepl(placeholder_pattern, label, perl = TRUE) |
    (label %in% setdiff(outline$formals, funs$name) & !is_base)
  # An argument may hide the function that has its name.
  is_argument <- label %in% outline$formals
  is_unfamiliar <- !is_open & !grepl("::", label, fixed = TRUE) &
    (is_argument | !is_base & !label %in% funs$name)
  first <- lines$first[key]
  first_if <- function(holds) replace(first, !is_true(holds[x$frames$fun]), NA)
  clues <- list(
    functions = c(funs, list(origin = seq_along(funs$line))),
    is_open = is_open,
    is_argument = is_argument,
    named = named_at(lines$present, funs, key, own, x$frames$fun),
    first = first,
    again = lines$again[key] %else% self_passing(x, first_if(is_open), funs),
    alias = first_if(is_unfamiliar)
  )
  add_shared(add_aliases(clues, label[x$frames$fun]), lines, key)
}

named_at <- function(present, funs, key, own, label) {
  present <- take_rows(present, which(present$fun > 0L & !is.na(present$line)))
  known_as <- match(funs$generic %else% funs$name, own)[present$fun]
  frames <- seq_along(key)
  pairs <- row_ids(c(key, present$line), c(first_match(own)[label], known_as))
  named <- sole_value(pairs[-frames], present$fun, max(pairs))[pairs[frames]]
  replace(named, is.na(label), NA)
}

# Each frame's `fun`, if its line passes that on, as `lapply(x, walk)` does.
self_passing <- function(x, fun, funs) {
  rows <- which(!is.na(funs$name[fun]))
  text <- at_lines(x$files$text, x$frames$file[rows], x$frames$line[rows])
  is_passed <- grepl(
    "^(.+)\n.*[(,=] *\\1 *[,)]", paste(funs$name[fun[rows]], text, sep = "\n"),
    perl = TRUE, useBytes = TRUE
  )
  replace(fun, !occurs(rows[is_passed], length(fun)), NA)
}

# A function with no name takes the one that it is called by, such as `add_one`
# for what a factory returned.
add_aliases <- function(clues, label) {
  funs <- clues$functions
  rows <- which(!is.na(clues$alias) & is.na(funs$name[clues$alias]))
  added <- take_rows(funs, clues$alias[rows])
  added$name <- label[rows]
  same <- first_match(row_ids(added$origin, first_match(added$name)))
  clues$alias[rows] <- length(funs$line) + same
  clues$functions <- Map(c, funs, added)
  clues
}

add_shared <- function(clues, lines, key) {
  funs <- clues$functions
  rows <- which(lines$is_shared)
  added <- take_rows(funs, rep(NA_integer_, length(rows)))
  added[c("file", "line")] <- take_rows(lines[c("file", "line")], rows)
  clues$functions <- Map(c, funs, added)
  nameless <- which(is.na(clues$functions$name))
  twin <- match_lines(added, take_rows(clues$functions, nameless))
  clues$shared <- nameless[twin][match(key, rows)]
  clues
}

# The kinds of `calls`, as src/core_calls.h describes them, and the one that is
# each stack's, or NA if it cannot be any of `funs`. Those in one `context` were
# made in the same way from one line.
group_calls <- function(x, key, funs) {
  names <- x$functions$name
  role <- match(names, c(".local", "standardGeneric"), 0L) + 1L
  role[names %in% overhead_labels | !is.na(x$functions$library)] <- 0L
  is_wanted <- is.na(x$functions$library) & (
    names %in% c(funs$name, funs$generic, ".local") |
      occurs(x$frames$fun[!is.na(key)], length(names))
  )
  groups <- .Call(C_group_calls, x, key, role, as.integer(is_wanted))
  calls <- groups$calls
  calls$label <- x$frames$fun[calls$frame]
  calls$caller <- x$frames$fun[calls$above]
  calls$key <- key[calls$frame]
  calls$caller_key <- key[calls$above]
  calls$context <- row_ids(calls$site, calls$caller, calls$label)
  # A frame has no line while its function starts and ends, but that takes less
  # time than its caller takes to call it.
  bare <- which(is.na(calls$key) & !calls$works)
  context <- calls$context[bare]
  excess <- rowsum(calls$excess[bare], context, reorder = FALSE)
  duration <- x$samples$duration
  is_long <- excess > 2 * sum(duration) / max(1, sum(duration > 0))
  calls$works[bare] <- context %in% unique(context)[is_long]
  list(calls = calls, of_stack = groups$of_stack)
}

# For each call, its row in `clues$functions`, or NA.
identify_calls <- function(x, calls, clues) {
  clue <- function(name) clues[[name]][calls$frame]
  # Only code that was given a function can call it by a placeholder.
  is_direct <- is_true(calls$caller_key == calls$key) &
    (x$functions$name != "<Anonymous>")[calls$label]
  is_open <- (clues$is_open[calls$label] | calls$is_method) & !is_direct
  if_open <- function(name) replace(clue(name), !is_open, NA)
  fun <- clue("named") %else% if_open("first") %else% clue("alias")
  fun[calls$repeated] <- if_open("again")[calls$repeated]
  as_label <- match(clues$functions$name, x$functions$name)
  is_sourceless <- is.na(calls$key) & calls$works
  follow <- function(group, is_allowed, count = max(0L, group, na.rm = TRUE)) {
    sole <- sole_value(group, fun, count)[group]
    is_named <- is_true(as_label[sole] == calls$label)
    replace(sole, calls$is_wrapper | !is_allowed(is_named), NA)
  }
  fun <- fun %else%
    follow(calls$context, function(is_named) is_named | !is_sourceless) %else%
    clue("named") %else% if_open("shared")
  # Code without source may have a function of its own by that name.
  is_foreign <- is_sourceless & (
    !is.na(calls$caller) & is.na(calls$caller_key) |
      clues$is_argument[calls$label]
  )
  fun <- fun %else% follow(calls$label, function(is_named) {
    !is_foreign & !calls$is_method & (is_named | !clues$is_open[calls$label])
  })
  by_name <- sole_value(as_label[fun], fun, length(x$functions$name))
  fun %else% replace(by_name[calls$label], calls$works | calls$is_method, NA)
}
