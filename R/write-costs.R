# The formats that hold costs by source line: pprof and callgrind.

# The raw stacks as the view shows them, from stack 0, which is the first. Each
# has
#   label         of its row in `tree`, or NA if no sample is in or under it
#   caller        the last stack in the row above its own, or 0
#   file, line    the innermost place with source in its row
# and those that are `sampled` have `costs`.
located_stacks <- function(x, tree) {
  stacks <- .Call(C_locate_stacks, x, tree)
  stacks$label <- tree$label[tree$stack.row]
  stacks$sampled <- which(occurs(x$samples$stack + 1L, length(stacks$label)))
  is_worker <- is_worker_row(tree, tree$stack.row[stacks$sampled])
  stacks$costs <- stack_costs(x, stacks$sampled, is_worker)
  stacks
}

# Whole nanoseconds or bytes per run, of the samples that end in each stack.
stack_costs <- function(x, stacks, is_worker) {
  measures <- .Call(C_stack_measures, x, stacks)
  times <- if (x$view$real.time) {
    list(time = measures$total, cpu = measures$cpu, wait = measures$wait)
  } else {
    list(cpu = measures$total)
  }
  costs <- lapply(Filter(Negate(is.null), times), `*`, 1e9)
  costs$alloc <- measures$alloc
  if (any(is_worker)) {
    workers <- list(workers = costs[[1L]])
    workers$workers_alloc <- costs$alloc
    costs <- c(lapply(costs, `*`, !is_worker), lapply(workers, `*`, is_worker))
  }
  lapply(costs, round_along)
}

cost_units <- function(costs) {
  ifelse(endsWith(names(costs), "alloc"), "bytes", "nanoseconds")
}

write_pprof <- function(x, path) {
  tree <- export_tree(x, collapse.recursion = FALSE)
  stacks <- located_stacks(x, tree)
  label <- stacks$label
  fun <- row_ids(label, stacks$file)
  location <- row_ids(fun, stacks$line)
  functions <- first_appearances(fun)
  locations <- first_appearances(location)
  # Top-level code is a frame only for its own time.
  stacks$caller[which(c(NA, label)[stacks$caller + 1L] == 1L)] <- 0L
  types <- seq_along(stacks$costs)
  strings <- list(
    labels = tree$labels, paths = x$files$path, types = names(stacks$costs),
    units = cost_units(stacks$costs), comment = export_title(x, per_run = TRUE)
  )
  before <- as.list(offsets(lengths(strings)))
  message <- .Call(C_encode_pprof, list(
    strings = unlist(strings, use.names = FALSE),
    comment = before$comment + 1L,
    types = list(before$types + types, before$units + types),
    functions = list(
      pmax(label[functions], 1L, na.rm = TRUE),
      before$paths + stacks$file[functions]
    ),
    locations = list(fun[locations], stacks$line[locations]),
    parent = stacks$caller, location = location, samples = stacks$sampled,
    values = stacks$costs
  ))
  write_gzip(path, list(message))
}

write_callgrind <- function(x, path) {
  tree <- export_tree(x, collapse.recursion = FALSE)
  stacks <- located_stacks(x, tree)
  events <- names(stacks$costs)
  append_rows(
    path, "# callgrind format\nversion: 1\ncreator: proftree\ncmd: ",
    export_title(x, per_run = TRUE), "\npositions: line\n"
  )
  units <- cost_units(stacks$costs)
  append_rows(path, "event: ", events, " : ", events, " (", units, ")\n")
  append_rows(
    path, "events: ", paste(events, collapse = " "), "\nsummary: ",
    paste(sprintf("%.0f", vapply(stacks$costs, sum, 0)), collapse = " "), "\n"
  )
  rows <- which(stacks$file > 0L)
  rows <- rows[!is.na(stacks$label[rows])]
  home <- home_files(stacks$label[rows], stacks$file[rows], length(tree$labels))
  # Readers take the same name in another file for another function.
  rows <- rows[stacks$file[rows] == home[stacks$label[rows]]]
  stacks$line <- replace(integer(length(stacks$line)), rows, stacks$line[rows])
  records <- callgrind_records(x, tree, stacks)
  paths <- c("???", escape_controls(x$files$path))
  file <- replace(home + 1L, is.na(home), 1L)
  append_callgrind(path, records, tree$labels, paths, file)
}

# For each function, the file that most of its stacks are in, or NA.
home_files <- function(label, file, count) {
  pair <- row_ids(label, file)
  rows <- first_appearances(pair)[order(tabulate(pair, max(0L, pair)))]
  replace(rep(NA_integer_, count), label[rows], file[rows])
}

# A record for each line of a function, and for each function called there.
callgrind_records <- function(x, tree, stacks) {
  parent <- c(0L, x$stacks$parent + 1L)
  with_callees <- function(cost) {
    sum_below(parent, sum_groups(cost, stacks$sampled, length(parent)))
  }
  has_cost <- Reduce(`+`, stacks$costs) > 0
  own <- stacks$sampled[has_cost]
  # A frame that is folded has its parent's caller, and is not a call.
  calls <- which(stacks$caller == parent & with_callees(has_cost) > 0)
  is_first <- is_outermost(tree$parent, row_ids(tree$label))
  calls <- calls[calls > 1L & is_first[tree$stack.row[calls]]]
  from <- c(own, parent[calls])
  records <- list(
    fun = stacks$label[from],
    callee = c(integer(length(own)), stacks$label[calls]),
    line = stacks$line[from]
  )
  id <- do.call(row_ids, unname(records))
  records <- take_rows(records, first_appearances(id))
  rows <- order(records$fun, records$callee, records$line, method = "radix")
  records <- take_rows(records, rows)
  records$costs <- lapply(stacks$costs, function(cost) {
    values <- c(cost[has_cost], with_callees(cost)[calls])
    sum_groups(values, id, length(rows))[rows]
  })
  records
}

append_callgrind <- function(path, records, labels, paths, file) {
  # The function that each record starts, if any, and the one that it calls.
  fun <- rbind(records$fun * is_first_use(records$fun), records$callee)
  files <- compressed_names(c("\nfl=", "cfi="), paths, c(0L, file)[fun + 1L])
  funs <- compressed_names(c("fn=", "cfn="), labels, fun)
  costs <- lapply(unname(records$costs), function(cost) list(" ", cost))
  calls <- lookup_column("calls=1 0\n", pmin(records$callee, 1L))
  do.call(append_rows, c(
    path, files[[1L]], funs[[1L]], files[[2L]], funs[[2L]],
    list(calls, records$line), unlist(costs, recursive = FALSE), "\n"
  ))
}

# The columns of a line `key(id) name` for each of two `keys`, whose `ids`
# alternate. Only an id's first use may have the name, and 0 has no line.
compressed_names <- function(keys, names, ids) {
  ids <- as.vector(ids)
  is_new <- ids > 0L & is_first_use(ids)
  lapply(1:2, function(side) {
    rows <- seq.int(side, by = 2L, length.out = length(ids) %/% 2L)
    id <- ids[rows]
    has_line <- pmin(id, 1L)
    list(
      lookup_column(paste0(keys[[side]], "("), has_line),
      replace(id, id == 0L, NA),
      lookup_column(c(")", ") "), has_line + is_new[rows]),
      lookup_column(names, id * is_new[rows]),
      lookup_column("\n", has_line)
    )
  })
}

# !duplicated(ids), several times as fast.
is_first_use <- function(ids) {
  replace(logical(length(ids)), first_appearances(row_ids(ids)), TRUE)
}
