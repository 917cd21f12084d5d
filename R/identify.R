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

# What R runs on top of any function's frame.
overhead_labels <- c(
  "<GC>", "compiler:::tryCmpfun", "compiler:::tryCompile",
  "compiler:::checkCompilerOptions", "lazyLoadDBfetch"
)

# What each frame alone says, as rows of `functions`: the one `named` like its
# label; its line's `first` and `again`; the `alias` that an unfamiliar label
# stands for; and a stand-in for the functions on a `shared` line.
frame_clues <- function(x, outline, lines, key) {
  funs <- outline$functions[c("file", "line", "name", "generic")]
  label <- x$functions$name
  own <- own_label(label)
  is_base <- label %in% c(block_runners, names(baseenv()))
  is_open <- grepl(placeholder_pattern, label, perl = TRUE) |
    (label %in% setdiff(outline$formals, funs$name) & !is_base)
  is_unfamiliar <- !is_open & !is_base & !label %in% funs$name &
    !grepl("::", label, fixed = TRUE)
  first <- lines$first[key]
  clues <- list(
    functions = c(funs, list(origin = seq_along(funs$line))),
    is_open = is_open,
    named = named_at(lines$present, funs, key, own, x$frames$fun),
    first = first,
    again = (lines$again %else% self_passing(x, lines, funs))[key],
    alias = replace(first, !is_unfamiliar[x$frames$fun] %in% TRUE, NA)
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

# The function of each line that passes it on, as in `lapply(x, walk)`.
self_passing <- function(x, lines, funs) {
  name <- funs$name[lines$first]
  rows <- which(!is.na(name))
  text <- at_lines(x$files$text, lines$file[rows], lines$line[rows])
  # Few lines have the name at all, so the slower test is for those.
  rows <- rows[as.logical(mapply(grepl, name[rows], text, fixed = TRUE))]
  text <- at_lines(x$files$text, lines$file[rows], lines$line[rows])
  words <- regmatches(
    text, gregexpr("[(,=] *\\K[[:alnum:]._]+(?= *[,)])", text, perl = TRUE)
  )
  rows <- rep(rows, lengths(words))
  rows <- rows[unlist(words) == name[rows]]
  replace(lines$first, !seq_along(name) %in% rows, NA)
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

# A table of the stacks whose last frame may be a function with source. Those in
# one `context` were called in the same way from the same line.
describe_calls <- function(x, key, clues) {
  names <- x$functions$name
  sites <- .Call(C_stack_sites, x, key)
  label <- x$frames$fun[x$stacks$frame]
  is_wanted <- names %in% c(clues$functions$name, clues$functions$generic)
  is_wanted[x$frames$fun[!is.na(key)]] <- TRUE
  stack <- which((is_wanted & is.na(x$functions$library))[label])
  parent <- x$stacks$parent[stack]
  parent[parent == 0L] <- NA
  is_work <- !names %in% overhead_labels & is.na(x$functions$library)
  has_child <- function(is_counted) {
    occurs(x$stacks$parent[which(is_counted[label])], length(label))[stack]
  }
  calls <- list(
    stack = stack, parent = parent, label = label[stack],
    frame = x$stacks$frame[stack], repeated = sites$repeated[stack],
    caller = label[parent], caller_key = key[x$stacks$frame[parent]],
    is_wrapper = has_child(names == ".local"), works = has_child(is_work)
  )
  calls$key <- key[calls$frame]
  calls$context <- row_ids(sites$site[stack], calls$caller, calls$label)
  above <- c(0L, x$stacks$parent)[parent + 1L]
  calls$is_method <- (names[calls$caller] == "standardGeneric" &
                        c(NA, label)[above + 1L] == calls$label) %in% TRUE
  calls$works <- calls$works | is_long_leaf(x, calls, sites$self)
  calls
}

# Whether a frame with no line has more `self` time than a function needs to
# start and end, which is less than its caller needs to call it.
is_long_leaf <- function(x, calls, self) {
  rows <- which(is.na(calls$key))
  caller <- self[calls$parent[rows]]
  caller[is.na(caller)] <- 0
  context <- calls$context[rows]
  excess <- rowsum(self[calls$stack[rows]] - caller, context, reorder = FALSE)
  interval <- sum(self) / max(1, sum(x$samples$duration > 0))
  is.na(calls$key) & calls$context %in% unique(context)[excess > 2 * interval]
}

# For each call, its row in `clues$functions`, or NA.
identify_calls <- function(x, calls, clues) {
  clue <- function(name) clues[[name]][calls$frame]
  # Only code that was given a function can call it by a placeholder.
  is_direct <- calls$repeated & (calls$caller_key == calls$key) %in% TRUE &
    x$functions$name[calls$label] != "<Anonymous>"
  is_open <- (clues$is_open[calls$label] | calls$is_method) & !is_direct
  if_open <- function(name) replace(clue(name), !is_open, NA)
  fun <- ifelse(
    calls$repeated, if_open("again"),
    clue("named") %else% if_open("first") %else% clue("alias")
  )
  is_sourceless <- is.na(calls$key) & calls$works
  follow <- function(group, is_allowed, count = max(0L, group, na.rm = TRUE)) {
    sole <- sole_value(group, fun, count)[group]
    is_named <- clues$functions$name[sole] == x$functions$name[calls$label]
    replace(sole, calls$is_wrapper | !is_allowed(is_named %in% TRUE), NA)
  }
  fun <- fun %else%
    follow(calls$context, function(is_named) is_named | !is_sourceless) %else%
    clue("named") %else% if_open("shared")
  # Code without source may have a function of its own by that name.
  is_foreign <- is_sourceless & !is.na(calls$caller) & is.na(calls$caller_key)
  fun <- fun %else% follow(calls$label, function(is_named) {
    !is_foreign & !calls$is_method & (is_named | !clues$is_open[calls$label])
  })
  by_name <- sole_value(
    match(clues$functions$name, x$functions$name)[fun], fun,
    length(x$functions$name)
  )
  fun %else% replace(by_name[calls$label], calls$works | calls$is_method, NA)
}
