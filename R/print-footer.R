# The lines under the printed tree: what its marks mean and how to see more.

footer_lines <- function(x, tree, roots, layouts, options, console) {
  is_any <- function(test) any(vapply(layouts, test, NA))
  is_cut <- is_any(function(layout) has_hidden_nodes(tree, layout))
  has_chain <- is_any(function(layout) !all(layout$is.last))
  setting <- if (is_any(function(layout) !layout$is.whole)) {
    if (is_cut && options$n < 60) "n = 60" else "n = Inf"
  } else if (max(tree$depth) > options$depth) {
    "depth = Inf"
  } else {
    "threshold = 0"
  }
  names <- lapply(layouts, function(layout) tree_names(tree, layout$node))
  notes <- c(
    list(cut_advice(is_cut, has_chain, setting, x$view$inverted, console)),
    tree_notes(unlist(names[roots == 1L]), unlist(names[roots > 1L]))
  )
  hottest <- if (is_cut && !x$view$inverted) {
    self_time_line(x, tree, roots[[length(roots)]], console)
  }
  append(note_lines(notes, console), hottest, 1L)
}

# The most lines that the footer can take.
footer_height <- function(x, roots, console) {
  advice <- cut_advice(TRUE, TRUE, "n = Inf", FALSE, console)
  names <- x$functions$name
  notes <- c(list(advice), tree_notes(names, if (any(roots > 1L)) names))
  length(note_lines(notes, console)) + 1L
}

tree_notes <- function(main, workers) {
  c(
    special_notes(main, workers),
    if (!is.null(workers)) "prof_workers(x) has a row for each worker."
  )
}

cut_advice <- function(is_cut, has_chain, setting, is_inverted, console) {
  arrow <- if (is_inverted) console$called.by else console$calls
  c(
    if (has_chain) sprintf("a %s b has the figures of b.", arrow),
    if (is_cut) {
      sprintf(
        "Open %s with prof_focus(x, id) or print(x, %s).", console$cut, setting
      )
    } else if (has_chain) {
      sprintf("Open chains with print(x, %s).", setting)
    }
  )
}

# A function that is called from many places can be the hottest and have no row.
self_time_line <- function(x, tree, root, console) {
  node <- which(tree$measures$self > 0)
  node <- node[node >= root & !is.na(tree$fun[node])]
  top <- first_rows(sum_by(tree$measures$self[node], tree$fun[node]), 6L)
  whole <- tree$measures$total[[root]]
  top <- take_rows(top, top$sum >= notable_share * whole)
  if (length(top$key) == 0L) {
    return(NULL)
  }
  name <- display_text(function_names(x, top$key))
  name <- clip_text(name, console$width %/% 3L, console)
  pieces <- paste(name, format_share(top$sum, whole))
  label <- if (root > 1L) "Most self time in workers:" else "Most self time:"
  pieces[[1L]] <- paste(label, pieces[[1L]])
  wrap_pieces(pieces, ", ", console)[[1L]]
}
