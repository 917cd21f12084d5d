# Gives functions the names of their definitions. `outlines` has one by file.
name_functions <- function(x, outlines) {
  if (all(lengths(outlines) == 0L)) {
    return(x)
  }
  outline <- bind_outlines(outlines)
  x <- qualify_compiler(x, outline$functions$name)
  key <- line_keys(x)
  lines <- take_rows(x$frames, !duplicated(key) & !is.na(key))
  lines <- c(lines, explain_lines(outline, lines))
  clues <- frame_clues(x, outline, lines, key)
  funs <- clues$functions
  bare <- bypass_native(x)
  groups <- group_calls(bare, key, funs)
  calls <- groups$calls
  calls$fun <- identify_calls(x, calls, clues)
  # A definition's first line is top-level code, until the function runs there.
  has_run <- occurs(calls$key[!is.na(calls$fun)], length(lines$line))
  lines$owner[lines$is_top & !has_run] <- 0L
  calls$generic <- funs$generic[calls$fun]
  calls$is_folded <- is_sole_method(x, calls)
  calls$fun[calls$is_folded] <- NA
  shown <- shown_names(x, funs, calls)
  x <- set_owners(x, lines, shown, funs$origin, calls$fun)
  rename_calls(x, calls, groups$of_stack, bare$stacks$parent, shown, clues)
}

# The compiler has functions with names such as `h`, which are not the user's.
qualify_compiler <- function(x, names) {
  starts <- stacks_of(x, compiler_labels)
  if (length(starts) == 0L) {
    return(x)
  }
  stacks <- which(is_in_stacks(x, starts) & is_call_to(x, names))
  labels <- paste0("compiler:::", stack_names(x)[stacks], recycle0 = TRUE)
  all <- c(x$functions$name, setdiff(labels, x$functions$name))
  fun <- rep(NA_integer_, length(x$stacks$frame))
  set_stack_functions(x, replace(fun, stacks, match(labels, all)), all)
}

# Points stacks and samples at the nearest R frame, past any native ones.
bypass_native <- function(x) {
  if (!has_native_frames(x)) {
    return(x)
  }
  is_r <- is.na(x$functions$library[x$frames$fun])[x$stacks$frame]
  nearest <- c(0L, nearest_flagged(x$stacks$parent, is_r))
  x$stacks$parent <- nearest[x$stacks$parent + 1L]
  x$samples$stack <- nearest[x$samples$stack + 1L]
  x
}

# Whether each call is an S4 method that its generic's row stands for: the only
# one that ran, or one that is not known.
is_sole_method <- function(x, calls) {
  names <- x$functions$name
  is_local <- (names == ".local")[calls$label]
  is_next <- (names == ".nextMethod")[calls$label]
  rows <- which(calls$is_method | is_local | is_next | !is.na(calls$generic))
  calls <- take_rows(calls, rows)
  label <- ifelse(is_local[rows], calls$caller, calls$label)
  generic <- first_match(calls$generic %else% own_label(names)[label])
  is_sourceless <- is.na(calls$key) & calls$works & !calls$is_wrapper
  method <- calls$fun %else% ifelse(is_sourceless, 0L, NA)
  is_only <- !is.na(sole_value(generic, method, length(rows))[generic])
  occurs(rows[is_only | is.na(calls$fun)], length(is_local))
}

# A name for each function that no other in the profile has.
shown_names <- function(x, funs, calls) {
  is_seen <- occurs(calls$fun, length(funs$line))
  name <- ifelse(is_seen, funs$name, funs$generic %else% funs$name)
  labels <- x$functions$name
  others <- calls$label[is.na(calls$fun) & !calls$is_folded]
  is_other <- occurs(others, length(labels)) & is.na(x$functions$library)
  names <- c(name[is_seen], labels[is_other])
  rows <- which(is.na(name) | is_seen & name %in% names[duplicated(names)])
  name[rows] <- sprintf(
    "%s (%s:%d)", replace(name[rows], is.na(name[rows]), "function"),
    file_labels(x$files$path)[funs$file[rows]], funs$line[rows]
  )
  name
}

place_pattern <- " [(].*:[0-9]{1,9}[)]$"

# Those of the names that shown_names() gave a place.
placed_names <- function(names) {
  grep(place_pattern, names[endsWith(names, ")")], perl = TRUE, value = TRUE)
}

without_place <- function(names) {
  sub(place_pattern, "", names, perl = TRUE)
}

# The file's name, or the whole path if another file has that name.
file_labels <- function(paths) {
  short <- sub(".*[/\\\\]", "", paths)
  ifelse(is_sole(short), short, paths)
}

set_owners <- function(x, lines, shown, origin, seen) {
  # A function with no name may have been called by one.
  seen <- unique(seen)
  known_as <- sole_value(origin[seen], seen, length(shown)) %else% origin
  name <- c(top_level_name, shown[known_as])[lines$owner + 1L]
  for (rows in split(which(!is.na(name)), lines$file[!is.na(name)])) {
    x$files$owner[[lines$file[[rows[[1L]]]]]] <-
      replace(NA_character_, lines$line[rows], name[rows])
  }
  x
}

rename_calls <- function(x, calls, of_stack, parent, shown, clues) {
  labels <- x$functions$name
  generics <- unique(calls$generic)
  names <- c(labels, shown, generics)
  id <- match(names, replace(names, which(!is.na(x$functions$library)), NA))
  # By stack; NA for those that cannot change.
  fun <- (id[length(labels) + calls$fun] %else% calls$label)[of_stack]

  # Folding joins a method to a generic of the same name.
  stack <- which(calls$is_method[of_stack])
  methods <- take_rows(calls, of_stack[stack])
  generic <- parent[parent[stack]]
  rows <- which(
    !is.na(methods$generic) & clues$is_open[methods$label] &
      fun[generic] == methods$label
  )
  fun[generic[rows]] <-
    id[length(labels) + length(shown) + match(methods$generic[rows], generics)]
  fun[stack[methods$is_folded]] <- fun[generic[methods$is_folded]]
  set_stack_functions(x, fun, names)
}

# `fun` is by stack: NA, or a position in `names`, which start with `x`'s.
# Leaves equal and unused rows for compact_profile().
set_stack_functions <- function(x, fun, names) {
  changed <- which(fun != x$frames$fun[x$stacks$frame])
  if (length(changed) == 0L) {
    return(x)
  }
  pair <- row_ids(x$stacks$frame[changed], fun[changed])
  stack <- integer(max(pair))
  stack[pair] <- changed
  added <- take_rows(x$frames, x$stacks$frame[stack])
  added$fun <- fun[stack]
  x$stacks$frame[changed] <- length(x$frames$fun) + pair
  x$frames <- Map(c, x$frames, added)
  x$functions <- take_rows(x$functions, seq_along(names))
  x$functions$name <- names
  x
}
