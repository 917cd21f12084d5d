# The call graph. A function that workers ran too has a second node for them.
write_dot <- function(x, path) {
  tree <- export_tree(
    x,
    collapse.recursion = FALSE, columns = c("total", "self")
  )
  is_worker <- is_worker_row(tree)
  node <- row_ids(tree$label, is_worker)
  append_rows(
    path, "digraph profile {\ngraph [label=\"",
    escape_dot(export_title(x, per_run = TRUE)),
    "\", labelloc=t, fontname=Helvetica, nslimit=2, mclimit=0.5];\n",
    "node [shape=box, style=\"filled,rounded\", fontname=Helvetica];\n",
    "edge [color=gray40, fontname=Helvetica, fontsize=10];\n"
  )
  nodes <- dot_totals(tree, node)
  nodes$self <- sum_groups(tree$measures$self, node, max(node))
  append_dot_nodes(path, tree, take_rows(nodes, !is_worker[nodes$row]))
  if (any(is_worker)) {
    append_rows(path, "subgraph cluster_workers {\nlabel=\"worker time\";\n")
    append_dot_nodes(path, tree, take_rows(nodes, is_worker[nodes$row]))
    append_rows(path, "}\n")
  }
  caller <- node[tree$parent]
  edges <- dot_totals(tree, row_ids(caller, node))
  edges <- take_rows(edges, !is.na(caller[edges$row]))
  append_rows(
    path, "n", caller[edges$row], " -> n", node[edges$row],
    " [label=\" ", time_column(edges$total),
    "\", penwidth=", 1 + 5 * edges$total / edges$whole,
    ", total=", edges$total * 1e9, "];\n"
  )
  append_rows(path, "}\n")
}

# For each key: its first `row`, and its `total`, which counts a sample once.
dot_totals <- function(tree, key) {
  row <- first_appearances(key)
  total <- tree$measures$total
  # Shares are of the branch's own root.
  wholes <- pmax(total[tree_roots(tree)], .Machine$double.xmin)
  list(
    id = seq_along(row), row = row,
    whole = wholes[is_worker_row(tree, row) + 1L],
    total = sum_once(tree$parent, total, key)
  )
}

append_dot_nodes <- function(path, tree, nodes) {
  label <- tree$label[nodes$row]
  heat <- sqrt(nodes$self / nodes$whole)
  fills <- grDevices::colorRampPalette(c("#FFF8EE", "#F08A4B"))(11L)
  is_native <- !is.na(tree$library[label])
  append_rows(
    path, "n", nodes$id,
    " [label=\"", lookup_column(escape_dot(tree$labels), label),
    "\\nself ", time_column(nodes$self), "\\ntotal ", time_column(nodes$total),
    "\", fontsize=", 11 + 13 * heat,
    ", fillcolor=\"", lookup_column(fills, as.integer(1.5 + 10 * heat)), "\"",
    lookup_column(", shape=component, style=filled", as.integer(is_native)),
    ", self=", nodes$self * 1e9, ", total=", nodes$total * 1e9, "];\n"
  )
}

# Formats each distinct time once.
time_column <- function(seconds) {
  distinct <- unique(seconds)
  lookup_column(as.character(format_time(distinct)), match(seconds, distinct))
}

# Graphviz reads HTML entities in plain labels too.
escape_dot <- function(text) {
  replace_characters(escape_quotes(text), c("&" = "&amp;"))
}
