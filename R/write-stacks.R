# The formats that hold whole stacks, as text.

write_folded <- function(x, path) {
  tree <- export_tree(x, columns = "self")
  labels <- replace_characters(tree$labels, c(";" = ":"))
  # flamegraph.pl would take such a number for a second count.
  labels <- change_having(labels, " ", function(labels) {
    sub(" ([0-9]+[.]?[0-9]* *)$", "_\\1", labels, perl = TRUE)
  })
  nanoseconds <- round_along(tree$measures$self, 1e9)
  rows <- which(nanoseconds > 0)
  # Beside the workers' root, the main process needs one of its own.
  hidden <- if (is.na(tree$fun[[1L]]) && length(tree_roots(tree)) == 1L) 1L
  stacks <- tree_column(tree, labels, rows, ";", hidden)
  append_rows(path, stacks, " ", nanoseconds[rows], "\n")
}

write_speedscope <- function(x, path) {
  tree <- export_tree(x)
  append_rows(
    path,
    "{\"$schema\":\"https://www.speedscope.app/file-format-schema.json\",",
    "\"exporter\":\"proftree\",\"name\":\"", escape_quotes(x$label),
    "\",\n\"shared\":{\"frames\":["
  )
  append_rows(
    path, comma_column(length(tree$labels)),
    "\n{\"name\":\"", escape_quotes(tree$labels), "\"}"
  )
  append_rows(path, "]},\n\"profiles\":[")
  append_speedscope_lanes(x, path, tree, join_repeats(timeline(x, tree)))
  append_rows(path, "]}\n")
}

# One sample for each stretch of equal ones, in whole nanoseconds.
join_repeats <- function(samples) {
  samples <- samples[c("row", "lane", "length")]
  if (min(1, samples$length) == 0) {
    samples <- take_rows(samples, samples$length > 0)
  }
  last <- run_ends(samples$row, samples$lane)
  run <- rep.int(seq_along(last), last - c(0L, last)[seq_along(last)])
  list(
    row = samples$row[last], lane = samples$lane[last],
    length = round_along(sum_groups(samples$length, run, length(last)), 1e9)
  )
}

append_speedscope_lanes <- function(x, path, tree, samples) {
  lanes <- length(x$processes$pid)
  heads <- sprintf(
    paste0(
      "\n{\"type\":\"sampled\",\"name\":\"%s\",\"unit\":\"nanoseconds\",",
      "\"startValue\":0,\"endValue\":%.0f,\n\"samples\":["
    ),
    escape_quotes(export_title(x, per_run = FALSE, lane_names(x))),
    sum_groups(samples$length, samples$lane, lanes)
  )
  count <- length(samples$row)
  if (count == 0L) {
    return(append_rows(path, heads[1L], "],\"weights\":[]}"))
  }
  hidden <- c(if (is.na(tree$fun[[1L]])) 1L, tree_roots(tree)[-1L])
  frames <- sprintf("%d", seq_along(tree$labels) - 1L)
  stacks <- tree_column(tree, frames, samples$row, ",", hidden)
  nodes <- stacks$ids
  last <- run_ends(samples$lane, samples$lane)
  sizes <- diff(c(0L, last))
  for (i in seq_along(last)) {
    rows <- seq.int(to = last[[i]], length.out = sizes[[i]])
    commas <- comma_column(sizes[[i]])
    head <- heads[[samples$lane[[last[[i]]]]]]
    append_rows(path, if (i > 1L) "," else "", head)
    stacks$ids <- nodes[rows]
    append_rows(path, commas, "\n[", stacks, "]")
    append_rows(path, "],\n\"weights\":[")
    append_rows(path, commas, samples$length[rows])
    append_rows(path, "]}")
  }
}

write_chrome <- function(x, path) {
  tree <- export_tree(x)
  lanes <- seq_along(x$processes$pid)
  # Workers on different machines may share a pid, so lanes are numbered.
  place <- sprintf(",\"pid\":%d,\"tid\":%d", lanes, lanes)
  append_rows(path, "{\"displayTimeUnit\":\"ms\",\"traceEvents\":[")
  append_rows(
    path, comma_column(length(lanes)),
    "\n{\"ph\":\"M\",\"cat\":\"__metadata\",\"name\":\"process_name\",\"ts\":0",
    place, ",\"args\":{\"name\":\"",
    escape_quotes(export_title(x, per_run = FALSE, lane_names(x))), "\"}},",
    "\n{\"ph\":\"M\",\"cat\":\"__metadata\",\"name\":\"thread_name\",\"ts\":0",
    place, ",\"args\":{\"name\":\"R\"}}"
  )
  tree$labels <- escape_quotes(tree$labels)
  tree$is.native <- !is.na(tree$library)
  check_written(.Call(C_append_events, path, tree, timeline(x, tree), place))
  append_rows(path, "\n]}\n")
}
