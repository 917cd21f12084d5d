# The formats that hold whole stacks, as text.

write_folded <- function(x, path) {
  tree <- export_tree(x)
  labels <- gsub(";", ":", tree$labels, fixed = TRUE)
  # flamegraph.pl would take such a number for a second count.
  labels <- sub(" ([0-9]+[.]?[0-9]* *)$", "_\\1", labels, perl = TRUE)
  nanoseconds <- round_along(tree$measures$self * 1e9)
  rows <- which(nanoseconds > 0)
  # Beside the workers' root, the main process needs one of its own.
  hidden <- if (is.na(tree$fun[[1L]]) && !any(is_worker_row(tree))) 1L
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
  last <- which(is_last_of_run(samples$row) | is_last_of_run(samples$lane))
  list(
    row = samples$row[last], lane = samples$lane[last],
    length = diff(c(0, round(cumsum(samples$length)[last] * 1e9)))
  )
}

is_last_of_run <- function(ids) {
  ids != c(ids[-1L], -1L)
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
  hidden <- c(if (is.na(tree$fun[[1L]])) 1L, which(is.na(tree$parent))[-1L])
  frames <- sprintf("%d", seq_along(tree$labels) - 1L)
  stacks <- tree_column(tree, frames, samples$row, ",", hidden)
  nodes <- stacks$ids
  last <- which(is_last_of_run(samples$lane))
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
  heads <- sprintf(
    ",\n{\"ph\":\"X\",\"cat\":\"%s\",\"name\":\"%s\",\"ts\":",
    ifelse(is.na(tree$library), "R", "native"), escape_quotes(tree$labels)
  )
  samples <- timeline(x, tree)
  # In whole microseconds, callees end exactly within their callers.
  start <- round((samples$end - samples$length) * 1e6)
  samples$end <- round(samples$end * 1e6)
  samples$length <- samples$end - start
  spans <- merge_samples(samples, tree)
  label <- tree$label[spans$row]
  is_early <- ends_early(spans, label)
  append_rows(
    path, lookup_column(heads, label), spans$start,
    ",\"dur\":", spans$length - is_early,
    lookup_column(".9990234375", as.integer(is_early)),
    lookup_column(place, spans$lane), "}"
  )
  append_rows(path, "\n]}\n")
}

# Where a function ends just as another call of it starts, speedscope pairs the
# two up. All spans that end there do so early, by about a nanosecond:
# 1/1024 of a microsecond, which is exact in binary.
ends_early <- function(spans, label) {
  longest <- diff(range(0, spans$start)) + max(0, spans$length)
  start <- spans$start + spans$lane * (longest + 1)
  end <- start + spans$length
  following <- findInterval(end, start, left.open = TRUE) + 1L
  alike <- which(label[following] == label)
  clashes <- following[alike][which(start[following[alike]] == end[alike])]
  has_clash <- tabulate(clashes, length(end) + 1L) > 0L
  has_clash[following] & start[following] == end
}
