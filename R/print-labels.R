# The right side of the printed tree: guides, names, call sites and their code.
# `rows` is from arrange_rows().

# Names that say little about what is slow, and so leave a chain first.
plumbing_names <- c(
  "FUN", "<Anonymous>", "f", "fn", "fun", ".f", "lapply", "sapply", "vapply",
  "mapply", "Map", "unlist", "do.call", "eval", "evalq", "force", "inject",
  "try", "tryCatch", "try_fetch", "withCallingHandlers", "withVisible",
  "suppressWarnings", "suppressMessages", ".External", ".External2", ".Call",
  "...elt"
)

# A row whose own time is this share of the whole stands out.
hot_share <- 0.1

# Each row's text, in `room` columns.
tree_labels <- function(x, tree, rows, room, console) {
  guides <- tree_guides(rows$above, max(room - 20L, room %/% 3L), console)
  indent <- nchar(guides, "width")
  site <- site_nodes(tree, rows)
  has_site <- !is.na(site)
  file <- tree$file[site]
  line <- tree$line[site]
  place <- place_text(x, file, line, max(room %/% 3L, 8L), console)
  place_room <- max(text_width(place))
  # Names share their line with a site, and leave its code some of the rest.
  name_room <- room - place_room - 2L
  name_room <- max(name_room - 32L, min(name_room, 40L, max(indent) + 24L))
  name_room <- ifelse(has_site, name_room, room)
  labels <- paste0(
    paint(guides, console$faint),
    row_names(x, tree, rows, name_room - indent, console)
  )
  if (!any(has_site)) {
    return(labels)
  }
  start <- max(text_width(labels[has_site])) + 2L
  code <- trimws(display_code(at_lines(x$files$text, file, line)))
  place <- link_places(paint(place, console$place), x, file, line)
  paste0(
    align_left(labels, start), with_remarks(place, code, room - start, console)
  )
}

# For each row, the innermost node of its chain that has a call site.
site_nodes <- function(tree, rows) {
  is_chain <- !is.na(rows$node)
  node <- unlist(rows$members[is_chain])
  row <- rep(which(is_chain), lengths(rows$members[is_chain]))
  has_site <- !is.na(tree$line[node]) & !is.na(tree$file[node])
  site <- rep(NA_integer_, length(is_chain))
  replace(site, row[has_site], node[has_site])
}

# The lines that tie each row to the one above. A tree too deep for `room` gets
# narrower steps, then starts again at the left after the levels left out.
tree_guides <- function(above, room, console) {
  is_last <- !duplicated(above, fromLast = TRUE)
  level <- integer(length(above))
  for (row in which(above > 0L)) {
    level[[row]] <- level[[above[[row]]]] + 1L
  }
  step <- if (max(level) * 3L <= room) 3L else 2L
  span <- max(level, 1L)
  if (span * step > room) {
    span <- max((room - nchar(span) - 2L) %/% step, 1L)
  }
  skipped <- pmax(level - 1L, 0L) %/% span * span
  trunk <- align_left(ifelse(is_last, "", console$trunk), step)
  stem <- character(length(above))
  for (row in which(level - skipped > 1L)) {
    stem[[row]] <- paste0(stem[[above[[row]]]], trunk[[above[[row]]]])
  }
  fork <- substr(ifelse(is_last, console$last, console$fork), 1L, step - 1L)
  guides <- paste0(ifelse(skipped > 0L, paste0("+", skipped, " "), ""), stem)
  replace(paste0(guides, fork, " "), level == 0L, "")
}

row_names <- function(x, tree, rows, room, console) {
  text <- character(length(room))
  real <- which(!is.na(rows$node))
  node <- rows$node[real]
  is_cut <- tree$children[node] > 0L & !real %in% rows$above
  ending <- ifelse(is_cut, paste0(" ", console$cut), "")
  room[real] <- room[real] - nchar(ending)
  is_chain <- lengths(rows$members[real]) > 1L
  # A chain keeps room to show that it is one.
  lead <- is_chain * (nchar(console$cut) + 1L)
  name <- node_names(x, tree, node, room[real] - lead, console)
  is_hot <- rows$is.hot[real]
  text[real] <- paste0(
    paint(
      paint(name, console$hot, is_hot), console$native,
      !is_hot & !is.na(x$functions$library[tree$fun[node]])
    ),
    paint(ending, console$faint)
  )
  left <- replace(room, real, room[real] - nchar(name, "width"))
  for (row in real[is_chain]) {
    start <- chain_start(x, tree, rows$members[[row]], left[[row]], console)
    text[[row]] <- paste0(paint(start, console$faint), text[[row]])
  }
  more <- which(is.na(rows$node))
  text[more] <- more_text(tree, rows$members[more], room[more], console)
  paint(text, console$faint, is.na(rows$node))
}

node_names <- function(x, tree, node, room, console) {
  depth <- tree$recursion[node]
  marked_names(
    tree_names(tree, node), x$functions$library[tree$fun[node]], room, console,
    ifelse(is.na(depth), "", paste0(" (", depth, " deep)"))
  )
}

# Names with their library and any other `marks`, which outlast most of a name.
marked_names <- function(name, library, room, console, marks = "") {
  library <- ifelse(is.na(library), "", paste0(" [", library, "]"))
  marks <- paste0(display_text(library), marks)
  name_room <- pmax(room - nchar(marks, "width"), pmin(room, 12L))
  name <- clip_text(display_text(name), name_room, console)
  clip_text(paste0(name, marks), room, console)
}

# As many as fit of the names that lead to a chain's last one.
chain_start <- function(x, tree, chain, room, console) {
  last <- length(chain)
  is_telling <- is_telling_node(tree, chain)
  wanted <- chain_priority(tree, chain, is_telling, x$view$inverted)
  name <- node_names(x, tree, chain[wanted], console$width, console)
  width <- nchar(name, "width")
  arrow <- if (x$view$inverted) console$called.by else console$calls
  # Only the joints depend on which neighbours are kept.
  joints <- function(kept) {
    c(
      if (!1L %in% kept) paste0(console$cut, " "),
      c(paste0(" ", console$cut, " "), paste0(" ", arrow, " "))[
        1L + (kept + 1L) %in% c(kept, last)
      ]
    )
  }
  used <- seq_along(wanted)
  if (sum(width, nchar(joints(wanted))) > room) {
    used <- integer()
    for (next_used in which(is_telling[wanted])) {
      tried <- c(used, next_used)
      left <- room - sum(width[tried])
      if (left >= 3L * length(tried) &&
            left >= sum(nchar(joints(wanted[tried])))) {
        used <- tried
      }
    }
  }
  # Part of the caller's name is better than no name.
  if (length(used) == 0L && is_telling[[last - 1L]]) {
    left <- room - sum(nchar(joints(last - 1L)))
    used <- which(wanted == last - 1L & left >= 8L)
    name[used] <- clip_text(name[used], left, console)
  }
  used <- used[order(wanted[used])]
  name <- c(if (!1L %in% wanted[used]) "", name[used])
  paste0(name, joints(wanted[used]), collapse = "")
}

# A generic says no more than the method that follows it, unless it recurses.
is_telling_node <- function(tree, chain) {
  name <- tree_names(tree, chain)
  following <- c(name[-1L], "")
  is_generic <- startsWith(following, name) & is.na(tree$recursion[chain])
  is_generic[is_generic] <- startsWith(
    following[is_generic], paste0(name[is_generic], ".")
  )
  !is_generic & !name %in% c("<GC>", plumbing_names)
}

# Places in a chain before its last, most telling first: where it starts, where
# the user's code leaves off, its recursions, then those nearest to the time.
# A last name such as `<GC>` or `.Call` means little without its caller.
chain_priority <- function(tree, chain, is_telling, is_inverted) {
  last <- length(chain)
  telling <- which(is_telling[-last])
  nearest <- if (is_inverted) telling else rev(telling)
  wanted <- c(
    if (!is_telling[[last]]) nearest[1L],
    telling[1L],
    rev(telling[!is.na(tree$line[chain[telling]])])[1L],
    telling[!is.na(tree$recursion[chain[telling]])][1L],
    nearest,
    which(!is_telling[-last])
  )
  wanted <- unique(wanted[!is.na(wanted)])
  wanted[seq_len(min(length(wanted), 24L))]
}

# Such as "... 5 more: f, g", with as many of the largest names as fit.
more_text <- function(tree, members, room, console) {
  count <- lengths(members)
  text <- paste(console$cut, format_count(count), "more", recycle0 = TRUE)
  largest <- lapply(members, function(node) {
    unique(tree_names(tree, node[seq_len(min(length(node), 8L))]))
  })
  has_room <- room - nchar(text) >= 10L
  first <- display_text(vapply(largest, `[`, "", 1L))
  text[has_room] <- paste0(text, ": ", first)[has_room]
  for (place in 2:4) {
    name <- vapply(largest, `[`, "", place)
    longer <- paste0(text, ", ", display_text(name))
    has_room <- has_room & !is.na(name) & nchar(longer, "width") <= room
    text[has_room] <- longer[has_room]
  }
  clip_text(text, room, console)
}
