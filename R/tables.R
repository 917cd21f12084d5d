#' A profile as data frames
#'
#' Each function returns a base data frame in the profile's current view (see
#' [update.prof_tree()]). Times are seconds **per run** and memory is bytes per
#' run, so the root's `total` is what [system.time()] would say of one
#' evaluation. What was not recorded is `NA`.
#'
#' * `as.data.frame()` has a row for each call path, depth first and hottest
#'   first. Row 1 is the root, and every row's `total` is its `self` plus its
#'   children's `total`. `file` and `line` are the hottest call site, and
#'   `recursion` is the greatest depth of a collapsed recursion. Workers' time
#'   is a second tree, under `<workers>`, whose `parent` is also `NA`.
#' * `prof_functions()` has a row for each function, by `self` time. A function
#'   counts once in a sample, however often it is on the stack.
#' * `prof_calls()` has a row for each `caller` and `callee`, with the callee's
#'   measures for those calls.
#' * `prof_samples()` has a row for each sample. It covers the `duration` that
#'   ends at `time`, and neither is divided by the number of runs. `stack` is
#'   its call path and `id` that path's row in `as.data.frame()`. `small`,
#'   `large` and `nodes` are R's heap levels in bytes, garbage included.
#' * `prof_info()` has one row for the profiled process. `interval` is the mean
#'   that was achieved. `peak` is the highest heap level in any sample, with all
#'   that the session held before. `status` is `"complete"`, or says why
#'   recording ended early. `thread.cpu` and `child.cpu` are CPU time that other
#'   threads and child processes used, which is not in the tree. `skipped`
#'   counts a log's damaged lines.
#'
#' @section Measures:
#' All but `self` include callees.
#'
#' | Column | Meaning |
#' |---|---|
#' | `samples` | The number of samples, over all runs |
#' | `total`, `self` | Real time, or CPU time under `real.time = FALSE` |
#' | `cpu`, `wait` | Real time, split into on and off the processor |
#' | `gc` | The part of `total` spent collecting garbage |
#' | `alloc`, `release` | Vector memory allocated, and freed by collections |
#' | `dups` | The number of objects that R duplicated |
#' | `cons` | Memory for cons cells, which every function call uses |
#'
#' A profile with native frames also has the columns `native` and `library`. In
#' one with workers, `prof_functions()`, `prof_calls()` and [prof_lines()] give
#' the workers rows of their own, which come last and have `worker = TRUE`.
#'
#' @section Special names:
#' | Name | Meaning |
#' |---|---|
#' | `<top level>` | The profiled code itself, outside any function |
#' | `<GC>` | Garbage collection |
#' | `<compile>` | R's just-in-time compiler |
#' | `<deep stack>` | Frames that R left out of a stack too long to write |
#' | `<waiting>` | A wait whose call is not known |
#' | `<not sampled>` | Time that was measured, but of which there is no sample |
#' | `<idle>` | R at its prompt, or a worker waiting for its next task |
#' | `<workers>` | Other processes, in worker-seconds |
#' | `<transfer>` | A worker reading its task or sending its result |
#' | `<engine>`, `<future>` | Where a worker's own frames start, if not folded |
#'
#' @param x A profile.
#' @param row.names,optional,... Ignored.
#' @return A data frame.
#' @examples
#' p <- prof_tree(lm(mpg ~ ., mtcars), target.time = 0.2)
#' head(as.data.frame(p))
#' head(prof_functions(p))
#' subset(prof_calls(p), caller == "lm")
#' prof_info(p)
#' @name prof_tables
NULL

#' @rdname prof_tables
#' @export
as.data.frame.prof_tree <- function(x, row.names = NULL, optional = FALSE,
                                    ...) {
  check_profile(x)
  tree <- call_tree(x)
  new_table(c(
    list(id = seq_along(tree$parent)),
    tree[c("parent", "depth")],
    list(name = tree_names(tree)),
    measure_columns(tree$measures),
    list(file = x$files$path[tree$file]),
    tree[c("line", "recursion")],
    native_columns(x, tree$fun)
  ))
}

#' @rdname prof_tables
#' @export
prof_functions <- function(x) {
  check_profile(x)
  new_table(by_branch(x, function_table))
}

# The columns that `tabulate(part)` gives for the profiled process, then those
# for any workers, whose time must never be added to it.
by_branch <- function(x, tabulate) {
  tables <- lapply(split_workers(x), tabulate)
  if (!has_workers(x)) {
    return(tables$main)
  }
  sizes <- vapply(tables, function(table) length(table$total), 0L)
  c(
    do.call(Map, c(list(c), unname(tables))),
    list(worker = rep(names(tables) == "workers", sizes))
  )
}

function_table <- function(x) {
  totals <- .Call(C_function_totals, x, FALSE)
  measures <- measure_columns(totals$measures)
  rows <- order(-measures$self, -measures$total, method = "radix")
  # Top-level code always has a key, but earns a row only if it did anything.
  is_used <- !is.na(totals$fun) | measures$samples > 0L | measures$alloc > 0
  columns <- c(
    list(name = caller_names(x, totals$fun)),
    measures,
    native_columns(x, totals$fun)
  )
  take_rows(columns, rows[which(is_used[rows])])
}

#' @rdname prof_tables
#' @export
prof_calls <- function(x) {
  check_profile(x)
  new_table(by_branch(x, call_table))
}

call_table <- function(x) {
  # Collapsing would hide the calls that close a cycle.
  x$view$collapse.recursion <- FALSE
  totals <- .Call(C_function_totals, x, TRUE)
  columns <- c(
    list(
      caller = caller_names(x, totals$caller),
      callee = function_names(x, totals$fun)
    ),
    measure_columns(totals$measures),
    native_columns(x, totals$fun),
    native_columns(x, totals$caller, "caller.")
  )
  rows <- order(-columns$total, -columns$self, method = "radix")
  take_rows(columns, rows)
}

caller_names <- function(x, fun) {
  replace(function_names(x, fun), is.na(fun), top_level_name)
}

#' @rdname prof_tables
#' @export
prof_samples <- function(x) {
  check_profile(x)
  tree <- call_tree(x, columns = NULL, stacks = TRUE)
  is_timed <- x$samples$duration > 0
  if (!all(is_timed) || is.unsorted(x$samples$time)) {
    rows <- order(x$samples$time, method = "radix")
    x$samples <- take_rows(x$samples, rows[is_timed[rows]])
  }
  id <- sample_rows(x, tree)
  column <- function(name) sample_column(x, name)
  new_table(c(
    sapply(c("time", "duration", "waiting", "run"), column, simplify = FALSE),
    list(
      pid = x$processes$pid[column("process")],
      stack = tree_paths(tree, id),
      id = id
    ),
    sapply(c("small", "large", "nodes"), column, simplify = FALSE)
  ))
}

#' @rdname prof_tables
#' @export
prof_info <- function(x) {
  check_profile(x)
  info_table(x)
}

info_table <- function(x) {
  info <- x$info
  samples <- x$samples
  if (has_workers(x)) {
    samples <- take_rows(samples, !is_worker_sample(x))
  }
  per_run <- function(values) {
    if (is.null(values)) NA_real_ else sum(values, na.rm = TRUE) / info$runs
  }
  count <- length(positive_values(samples$duration))
  wall <- per_run(samples$duration)
  cpu <- whole_cpu(x) / info$runs
  clock <- if (x$view$real.time) samples$duration else samples$cpu
  heap <- samples$small + samples$large + samples$nodes
  new_table(list(
    runs = info$runs,
    wall = wall,
    cpu = cpu,
    wait = max(0, wall - cpu),
    gc = per_run(if (info$has.gc) gc_seconds(x, samples$stack, clock)),
    first.run = info$first.run,
    samples = count,
    interval = if (count > 0L) wall * info$runs / count else NA_real_,
    peak = if (all(is.na(heap))) NA_real_ else max(heap, na.rm = TRUE),
    status = info$status,
    alloc = per_run(samples$alloc),
    memory = info$memory,
    thread.cpu = info$thread.cpu / info$runs,
    child.cpu = info$child.cpu / info$runs,
    sampler = info$sampler,
    skipped = info$skipped
  ))
}

# By stack that ends in a collection.
gc_seconds <- function(x, stack, clock) {
  if (anyNA(clock)) {
    clock[is.na(clock)] <- 0
  }
  if (!is.null(clock)) {
    sum_groups(clock, stack, length(x$stacks$parent))[stacks_of(x, "<GC>")]
  }
}
