# The lines under the printed tree: what its marks mean and how to see more.

# Without `layouts`, the footer as it would be if everything was cut.
footer_lines <- function(x, tree, roots, nodes, layouts, options, console) {
  is_any <- function(test) is.null(layouts) || any(vapply(layouts, test, NA))
  is_cut <- is_any(function(layout) has_hidden_nodes(tree, layout))
  has_chain <- is_any(function(layout) !all(layout$is.last))
  shown <- unlist(lapply(layouts %||% nodes, `[[`, "node"))
  is_over <- has_chain ||
    length(shown) < length(unlist(lapply(nodes, `[[`, "node")))
  advice <- c(
    if (has_chain) {
      arrow <- if (x$view$inverted) console$called.by else console$calls
      sprintf("a %s b has the figures of b.", arrow)
    },
    if (is_cut || has_chain) {
      cut_advice(tree, is_cut, is_over, options, console)
    }
  )
  notes <- c(
    list(advice),
    special_notes(tree$name[shown]),
    if (any(roots > 1L)) "prof_workers(x) has a row for each worker."
  )
  hottest <- if (is_cut && !x$view$inverted) {
    self_time_line(x, tree, roots[[length(roots)]], console)
  }
  append(note_lines(notes, console), hottest, 1L)
}

cut_advice <- function(tree, is_cut, is_over, options, console) {
  setting <- if (is_over) {
    "n = Inf"
  } else if (max(tree$depth) > options$depth) {
    "depth = Inf"
  } else {
    "threshold = 0"
  }
  sprintf(
    "Open %s with %sprint(x, %s).", if (is_cut) console$cut else "chains",
    if (is_cut) "prof_focus(x, id) or " else "", setting
  )
}

# A function that is called from many places can be the hottest and have no row.
self_time_line <- function(x, tree, root, console) {
  node <- which(tree$measures$self > 0 & !is.na(tree$fun))
  node <- node[node >= root]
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
