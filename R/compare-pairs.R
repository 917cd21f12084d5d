# Finds the functions that two profiles know by different names.

# Where only one S4 method ran, it has its generic's name. If that is so in the
# `other` profile, this gives that name to all the generic's methods in `x`.
fold_lone_methods <- function(x, other) {
  methods <- function(names) grep(",", names, fixed = TRUE)
  generics <- function(names) sub(",.*", "", names)
  theirs <- other$functions$name
  rows <- methods(x$functions$name)
  generic <- generics(x$functions$name[rows])
  if (length(rows) > 0L) {
    is_lone <- generic %in% setdiff(theirs, generics(theirs[methods(theirs)]))
    x$functions$name[rows[is_lone]] <- generic[is_lone]
  }
  x
}

# The names that stand for one function: a vector for each profile.
renamed_functions <- function(profiles) {
  by_source <- same_source(profiles)
  names <- Map(function(x, paired) {
    if (length(paired)) setdiff(x$functions$name, paired) else x$functions$name
  }, profiles, by_source)
  own <- Map(function(own, other) own[!own %in% other], names, rev(names))
  if (any(lengths(own) == 0L)) {
    return(by_source)
  }
  tops <- Map(intersect, lapply(profiles, top_function), own)
  if (any(lengths(tops) == 0L)) {
    tops <- list(character(), character())
  }
  Map(c, by_source, tops, moved_functions(Map(setdiff, own, tops)))
}

# An edit moves the places in names, and can give one function another's. Those
# that share a line of text, and share none with any other, are one.
same_source <- function(profiles) {
  placed <- lapply(profiles, function(x) placed_names(x$functions$name))
  texts <- lapply(profiles, function(x) x$files$text)
  if (setequal(placed[[1L]], placed[[2L]]) &&
        (length(placed[[1L]]) == 0L || identical(texts[[1L]], texts[[2L]]))) {
    return(list(character(), character()))
  }
  marks <- lapply(profiles, source_marks, without_place(unlist(placed)))
  pairs <- unique(merge(marks[[1L]], marks[[2L]], by = "mark")[-1L])
  rows <- is_sole(pairs[[1L]]) & is_sole(pairs[[2L]]) &
    pairs[[1L]] != pairs[[2L]]
  list(pairs[[1L]][rows], pairs[[2L]][rows])
}

# A `mark` for each known line of the functions with these `stems`, by `name`.
# A line whose text is elsewhere in its file too says nothing.
source_marks <- function(x, stems) {
  placed <- placed_names(x$functions$name)
  place <- sub("^.*? [(](.*)[)]$", "\\1", placed, perl = TRUE)
  path <- sub(":[0-9]+$", "", place)
  file <- match(path, x$files$path) %else%
    match(path, file_labels(x$files$path))
  owners <- lengths(x$files$owner)
  lines <- list(
    name = c(placed, as.character(unlist(x$files$owner))),
    file = c(file, rep(seq_along(owners), owners)),
    line = c(as.integer(sub(".*:", "", place)), sequence(owners))
  )
  lines <- take_rows(lines, which(lines$name %in% x$functions$name))
  lines <- take_rows(lines, without_place(lines$name) %in% stems)
  texts <- x$files$text
  used <- occurs(lines$file, length(texts))
  texts[used] <- lapply(texts[used], function(text) {
    text <- trimws(text)
    replace(text, !is_sole(text), NA)
  })
  text <- at_lines(texts, lines$file, lines$line)
  mark <- paste(without_place(lines$name), text)
  new_table(take_rows(list(mark = mark, name = lines$name), !is.na(text)))
}

# The function that a version is one call to, unless it is one of base R's.
top_function <- function(x) {
  parent <- x$stacks$parent
  self <- sum_groups(x$samples$duration, x$samples$stack, length(parent))
  fun <- x$frames$fun[x$stacks$frame]
  callers <- c(0L, nearest_flagged(parent, !is.na(fun)))[parent + 1L]
  tops <- which(callers == 0L & !is.na(fun))
  top <- sum_by(sum_below(parent, self)[tops], fun[tops])
  name <- x$functions$name[top$key]
  total <- top$sum * !startsWith(name, "<")
  setdiff(name[total > 0.9 * sum(total)], names(baseenv()))
}

# A function with no name of its own is known by its place, as in
# `function (a.R:3)`. Those that alone differ only in that are taken as one.
moved_functions <- function(names) {
  names <- lapply(names, placed_names)
  stems <- lapply(names, without_place)
  sole <- lapply(stems, function(stem) stem[is_sole(stem)])
  shared <- intersect(sole[[1L]], sole[[2L]])
  Map(function(name, stem) name[match(shared, stem)], names, stems)
}

paired_names <- function(pairs) {
  paste(pairs[[1L]], "->", pairs[[2L]], recycle0 = TRUE)
}

rename_functions <- function(x, names, pairs) {
  x$functions$name <- swap_names(x$functions$name, names, paired_names(pairs))
  x
}

swap_names <- function(name, from, to) {
  if (length(from) == 0L) name else to[match(name, from)] %else% name
}
