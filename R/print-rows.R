# Chooses the rows that show the most of a tree within a budget.
#
# Nodes are ranked by weight, and the first `count` of them are shown. A node
# never outranks its parent, so they form a tree. In it, a chain of only
# children shares one row, which has the figures of its last node. A chain ends
# where it has shed enough to have earned a row, so nothing that large is lost
# in it. All that a row's children leave out, whether beside their chains or
# within them, is summed in one last child: the "more" row. The rows then add up
# exactly, and each of the others is a row of as.data.frame().
#
# A search finds the greatest count that fits. Rows that are left over break
# chains where there is most to see.

# A call from code with source is one that the user can change, so it ranks as
# if it were this many times heavier.
source_preference <- 3

# The nodes under `root` that may be shown, depth first, as columns. `tree` has
# `children` and `is.sampled` besides what call_tree() gives.
eligible_nodes <- function(tree, root, options) {
  size <- tree$measures[[if (options$sort == "self") "total" else options$sort]]
  weight <- tree$measures[[options$sort]]
  least <- options$threshold * size[[root]] * (1 - 1e-9)
  node <- which(if (options$threshold > 0) size >= least else !is.na(size))
  node <- node[node > root & !is.na(tree$parent[node])]
  is_empty <- size[node] <= 0 & options$threshold > 0
  node <- c(root, node[tree$depth[node] <= options$depth & !is_empty])
  parent <- match(tree$parent[node], node, 0L)
  node <- node[!is_under(parent, parent == 0L & node != root)]
  parent <- match(tree$parent[node], node, 0L)
  weight <- heaviest_below(parent, weight[node])
  is_kept <- parent == 0L | weight >= least | least <= 0
  if (is_wrapper(tree, node[is_kept], size, options$slack)) {
    is_kept <- is_kept & is_under(parent, node == node[is_kept][[2L]])
  }
  node <- node[is_kept]
  list(
    node = node,
    parent = match(tree$parent[node], node, 0L),
    size = size[node],
    weight = weight[is_kept],
    children = tree$children[node],
    is.sampled = tree$is.sampled[node],
    # Bottom up, the first level is the point of the view.
    is.fixed = tree$depth[node] <= as.integer(options$inverted)
  )
}

# Each node's weight, raised to that of its heaviest descendant.
heaviest_below <- function(parent, weight) {
  for (node in rev(which(parent > 0L))) {
    if (weight[[node]] > weight[[parent[[node]]]]) {
      weight[[parent[[node]]]] <- weight[[node]]
    }
  }
  weight
}

# Whether the first of `node` is only a label around the second, which
# holds all but a share of `slack`.
is_wrapper <- function(tree, node, size, slack) {
  if (length(node) < 2L || !is.na(tree$fun[[node[[1L]]]])) {
    return(FALSE)
  }
  is_only <- tree$children[[1L]] == 1L && !tree$is.sampled[[1L]]
  is_most <- function(values) {
    values[[node[[2L]]]] > values[[1L]] * (1 - slack)
  }
  is_only || (is_most(size) && is_most(tree$measures$total))
}

# At most `budget` rows of the `nodes`, as lay_out() gives them.
choose_rows <- function(tree, nodes, budget) {
  count <- length(nodes$node)
  boost <- ifelse(is.na(tree$line[nodes$node]), 1, source_preference)
  nodes$merit <- heaviest_below(nodes$parent, nodes$weight * boost)
  nodes$rank <- order(order(-nodes$merit, method = "radix"), method = "radix")
  nodes$is.trimmed <- logical(count)
  fits <- function(layout) layout$rows <= budget
  if (count <= budget) {
    unchained <- lay_out(nodes, count, seq_len(count))
    if (fits(unchained)) {
      return(unchained)
    }
  }
  count <- greatest_passing(1L, count, function(count) {
    fits(lay_out(nodes, count))
  })
  nodes$is.trimmed <- nodes$node %in% fading_ends(tree, lay_out(nodes, count))
  layout <- lay_out(nodes, count)
  breaks <- match(worthwhile_breaks(tree, layout), nodes$node)
  with_breaks <- function(used) lay_out(nodes, count, breaks[seq_len(used)])
  most <- min(length(breaks), budget - layout$rows)
  used <- greatest_passing(0L, most, function(used) fits(with_breaks(used)))
  if (used > 0L) with_breaks(used) else layout
}

# A binary search, in which `low` is taken to pass.
greatest_passing <- function(low, high, passes) {
  tried <- high
  while (low < high) {
    if (passes(tried)) low <- tried else high <- tried - 1L
    tried <- (low + high + 1L) %/% 2L
  }
  low
}

# The first `count` nodes in rows, with chains also ended at the places in
# `breaks`. By node: its `row`, and whether it `is.last` there. By row: the row
# `above` it and whether it `has.more`. And the number of `rows`, "more" rows
# included, and whether the layout `is.whole`, with a row for every node.
lay_out <- function(nodes, count, breaks = NULL) {
  shown <- which(nodes$rank <= count & !nodes$is.trimmed)
  least <- nodes$merit[[match(count, nodes$rank)]]
  count <- length(shown)
  position <- replace(integer(length(nodes$node)), shown, seq_len(count))
  parent <- c(0L, position[nodes$parent[shown[-1L]]])
  shown_children <- tabulate(parent, count)
  is_last <- shown_children != 1L | nodes$is.fixed[shown]
  is_last[c(1L, position[breaks])] <- TRUE
  size <- nodes$size[shown]
  is_last <- end_shedding_chains(is_last, size, least)
  is_first <- c(TRUE, is_last[-count])
  row <- cumsum(is_first)
  above <- c(0L, row)[parent[is_first] + 1L]
  has_hidden <- nodes$children[shown] > shown_children
  owners <- c(
    row[is_last & has_hidden & shown_children > 0L],
    above[row[!is_last & (has_hidden | nodes$is.sampled[shown])]]
  )
  has_more <- occurs(owners, length(above))
  list(
    node = nodes$node[shown], size = size, weight = nodes$weight[shown],
    row = row, is.last = is_last, above = above, has.more = has_more,
    rows = length(above) + sum(has_more),
    is.whole = count == length(nodes$node) && all(is_last)
  )
}

# An only child comes right after its parent, so a chain is a run of nodes.
end_shedding_chains <- function(is_last, size, limit) {
  step <- size - c(size[-1L], 0)
  chain <- cumsum(is_last)
  current <- -1L
  for (node in which(step > 0 & !is_last)) {
    if (chain[[node]] != current) {
      current <- chain[[node]]
      shed <- 0
    }
    shed <- shed + step[[node]]
    if (shed >= limit * (1 - 1e-9)) {
      is_last[[node]] <- TRUE
      shed <- 0
    }
  }
  is_last
}

# A chain that leads to no row, no self time and no source would only understate
# its first call. It is cut after its last telling name that has shed no more
# than a fifth; these are the nodes that go.
fading_ends <- function(tree, layout) {
  last <- layout$node[layout$is.last]
  is_fading <- !seq_along(last) %in% layout$above & is.na(tree$line[last]) &
    tree$measures$self[last] < tree$measures$total[last] / 2
  first <- match(layout$row, layout$row)
  can_end <- layout$size >= 0.8 * layout$size[first] &
    !tree_names(tree, layout$node) %in% plumbing_names
  ends <- sort(c(first, which(can_end)))
  end <- replace(seq_along(last), layout$row[ends], ends)
  is_past <- seq_along(first) > end[layout$row]
  layout$node[which(is_fading[layout$row] & is_past)]
}

# The nodes within chains that would say more on a row of their own, best first:
# those that shed the most, then those with a call site or a recursion.
worthwhile_breaks <- function(tree, layout) {
  node <- layout$node
  step <- layout$size - c(layout$size[-1L], 0)
  is_marked <- !is.na(tree$line[node]) | !is.na(tree$recursion[node])
  is_worth <- !layout$is.last & (step > 0 | is_marked)
  node[is_worth][order(-step[is_worth], -layout$size[is_worth])]
}

# A layout's rows in the order shown, as columns:
#   node      the node whose figures it has; NA for a "more" row
#   members   a list: its chain, or for a "more" row what that stands for
#   above     the row that it is under, or 0
#   measures  a list of columns
arrange_rows <- function(tree, layout, measures, sort) {
  node <- layout$node[layout$is.last]
  owner <- which(layout$has.more)
  above <- c(layout$above, owner)
  weight <- c(layout$weight[layout$is.last], rep(-Inf, length(owner)))
  order <- depth_first(above, weight)
  is_shown <- replace(logical(length(tree$parent)), layout$node, TRUE)
  callees <- which(is_shown[tree$parent])
  members <- c(
    unname(split(layout$node, layout$row)),
    left_out(tree, layout, callees[!is_shown[callees]], sort)
  )
  callees <- callees[tree$parent[callees] %in% node[owner]]
  parent_row <- match(tree$parent[callees], node)
  shown <- which(layout$above %in% owner)
  list(
    node = c(node, rep(NA_integer_, length(owner)))[order],
    members = members[order],
    above = match(above[order], order, 0L),
    measures = sapply(measures, simplify = FALSE, function(measure) {
      values <- tree$measures[[measure]]
      whole <- rowsum(values[callees], parent_row)
      rest <- whole - rowsum(values[node[shown]], layout$above[shown])
      rest[measure == "self" | rest < whole * 1e-9] <- 0
      c(values[node], rest)[order]
    })
  )
}

# For each "more" row, the nodes that it stands for, largest first. `hidden` are
# the children of the layout's nodes that are not in it.
left_out <- function(tree, layout, hidden, sort) {
  is_inner <- !layout$is.last
  group <- replace(layout$row, is_inner, layout$above[layout$row[is_inner]])
  parent_group <- group[match(tree$parent[hidden], layout$node)]
  is_shedding <- is_inner & tree$is.sampled[layout$node]
  shedding <- layout$node[is_shedding]
  size <- tree$measures[[if (sort == "self") "total" else sort]]
  own <- if (sort %in% c("total", "self")) tree$measures$self[shedding] else 0
  order <- order(
    -c(size[hidden], rep_len(own, length(shedding))),
    method = "radix"
  )
  group <- match(c(parent_group, group[is_shedding]), which(layout$has.more))
  unname(split(c(hidden, shedding)[order], group[order]))
}

# The depth-first order of a parents-first tree, heaviest child first.
depth_first <- function(above, weight) {
  size <- rep(1L, length(above))
  for (row in rev(which(above > 0L))) {
    size[[above[[row]]]] <- size[[above[[row]]]] + size[[row]]
  }
  position <- rep(1L, length(above))
  free <- position + 1L
  for (row in order(above, -weight, method = "radix")[-1L]) {
    position[[row]] <- free[[above[[row]]]]
    free[[above[[row]]]] <- position[[row]] + size[[row]]
    free[[row]] <- position[[row]] + 1L
  }
  order(position, method = "radix")
}
