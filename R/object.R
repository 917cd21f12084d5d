# A `prof_tree` is a list of plain tables, each a list of equal columns. Users
# save it, so any change to this layout needs a new `format_version` and a
# migration in check_profile().
#
# version    the format version
# label      the root's name: the profiled code or the log
# functions  `name`, and `library`, which is NA for an R function. No two rows
#            are equal, so a name that is shared is a function that is shared.
# files      `path`; and by line, or NULL where no source was found, its `text`
#            and its `owner`: the function that it is written in
# frames     `fun` (NA for top-level code), and the `file` and `line` that it is
#            at (NA without source)
# stacks     `frame`, inside the stack `parent`, which comes earlier; 0 is the
#            root. A worker's stacks start with the function `<workers>`.
# samples    in time order within each process:
#              stack
#              time, duration    seconds; it covers `time - duration` to `time`.
#                                A row of no duration records an allocation.
#            and, where recorded:
#              cpu, waiting      its CPU seconds; whether R was in a wait
#              run, process      both 1 where absent
#              small, large, nodes          heap levels, in bytes
#              alloc, release, cons, dups   what happened since the last row
# processes  `pid`, and `worker`: its name, or NA for the profiled process
# info       see default_info
# view       see default_view
# first      the warm-up run as a profile of its own, or NULL

format_version <- 1L

default_info <- list(
  runs = 1,
  first.run = NA_real_, # its seconds
  status = "complete", # or "error", "interrupted" or "stopped"
  sampler = "log", # or "proftree" or "timer"
  has.gc = FALSE, # whether collections were told apart
  memory = NA_character_, # "counted" or "lower bound"
  cpu = NA_real_, # seconds over all runs, where the samples have no `cpu`
  thread.cpu = NA_real_, # seconds over all runs, in other threads
  child.cpu = NA_real_, # and in child processes
  skipped = 0 # damaged lines of a log
)

default_view <- list(
  real.time = TRUE,
  collapse.recursion = TRUE,
  simplify = TRUE,
  native = TRUE,
  inverted = FALSE,
  rooted = FALSE # the outermost frame is the root itself, after prof_focus()
)

table_types <- list(
  functions = c(name = "character", library = "character"),
  files = c(path = "character", text = "list", owner = "list"),
  frames = c(fun = "integer", file = "integer", line = "integer"),
  stacks = c(parent = "integer", frame = "integer"),
  processes = c(pid = "integer", worker = "character")
)

sample_types <- c(
  stack = "integer", time = "double", duration = "double", cpu = "double",
  waiting = "logical", run = "integer", process = "integer", small = "double",
  large = "double", nodes = "double", alloc = "double", release = "double",
  cons = "double", dups = "double"
)

# These are shared out along with `duration` when a sample is cut.
sample_amounts <- c("cpu", "alloc", "release", "cons", "dups")

# `tables` is a store as C returns it.
new_profile <- function(label, tables, samples, info = list(), view = list(),
                        pid = NA_integer_) {
  names <- tables$names
  if (!all(validUTF8(names))) {
    names <- as_text(names)
  }
  structure(
    list(
      version = format_version,
      label = as_text(label),
      functions = list(
        name = names, library = rep(NA_character_, length(names))
      ),
      files = list(
        path = as_text(tables$paths),
        text = vector("list", length(tables$paths)),
        owner = vector("list", length(tables$paths))
      ),
      frames = tables$frames,
      stacks = tables$stacks,
      samples = samples,
      processes = list(pid = pid, worker = rep(NA_character_, length(pid))),
      info = replace(default_info, names(info), info),
      view = replace(default_view, names(view), view),
      first = NULL
    ),
    class = "prof_tree"
  )
}

# Valid UTF-8, with any other byte spelled out as `<e9>`.
as_text <- function(bytes) {
  iconv(bytes, "UTF-8", "UTF-8", sub = "byte")
}

check_profile <- function(x, name = deparse(substitute(x))) {
  if (!inherits(x, "prof_tree") || !is.list(x)) {
    stop_argument(name, "a profile, as from prof_tree() or prof_read()")
  }
  version <- x[["version"]]
  if (is_number(version) && version > format_version) {
    stop_proftree(
      "version",
      "This profile has format version %s, which needs a newer proftree.",
      format(version)
    )
  }
  if (!is_number(version) || !has_profile_shape(x)) {
    stop_malformed()
  }
  .Call(C_validate, x)
  invisible()
}

# C checks the ids and the figures; this checks what only R reads.
has_profile_shape <- function(x) {
  all(mapply(is_table, x[names(table_types)], table_types)) &&
    is_table(x$samples, sample_types, c("stack", "time", "duration")) &&
    is_record(x$info, default_info) && is_record(x$view, default_view) &&
    has_profile_values(x)
}

has_profile_values <- function(x) {
  lines <- unlist(lapply(c(x$files$text, x$files$owner), typeof))
  library <- x$functions$library
  is_string(x$label) && all(validEnc(x$functions$name)) &&
    all(validEnc(c(
      x$label, x$files$path, x$processes$worker, library[!is.na(library)]
    ))) &&
    all(lines %in% c("NULL", "character")) &&
    !anyNA(x$info[c("status", "sampler")]) &&
    isTRUE(x$info$runs > 0 && x$info$runs < Inf)
}

is_table <- function(table, types, required = names(types)) {
  is.list(table) && !is.object(table) && all(required %in% names(table)) &&
    identical(vapply(table, plain_type, ""), types[names(table)]) &&
    length(unique(lengths(table))) == 1L
}

# A list with one value for each of the `defaults`, and of the same kind.
is_record <- function(record, defaults) {
  kinds <- function(values) sub("integer", "double", lapply(values, plain_type))
  is.list(record) && all(lengths(record) == 1L) &&
    identical(kinds(unclass(record)[names(defaults)]), kinds(defaults))
}

# NA for a factor, a matrix and their like.
plain_type <- function(values) {
  if (is.object(values) || is.array(values)) NA_character_ else typeof(values)
}

# A base data frame, without the copying and checks of data.frame().
new_table <- function(columns) {
  rows <- .set_row_names(length(columns[[1L]]))
  structure(columns, class = "data.frame", row.names = rows)
}

take_rows <- function(table, rows) {
  lapply(table, `[`, rows)
}

# A column of the samples, filled in where it was not recorded.
sample_column <- function(x, name) {
  is_id <- name %in% c("run", "process")
  x$samples[[name]] %||% rep.int(
    if (is_id) 1L else as.vector(NA, sample_types[[name]]),
    length(x$samples$stack)
  )
}

is_from_log <- function(x) {
  identical(x$info$sampler, "log")
}

has_workers <- function(x) {
  !all(is.na(x$processes$worker))
}

# Whether each sample is a worker's.
is_worker_sample <- function(x) {
  (!is.na(x$processes$worker))[sample_column(x, "process")]
}

# The profiled process and any workers as a profile each, because their times
# must never be added. Flat lists are the same top down and bottom up.
split_workers <- function(x) {
  x$view$inverted <- FALSE
  if (!has_workers(x)) {
    return(list(main = x))
  }
  is_worker <- is_worker_sample(x)
  parts <- list(main = !is_worker, workers = is_worker)
  lapply(parts[c(TRUE, any(is_worker))], function(is_kept) {
    x$samples <- take_rows(x$samples, is_kept)
    x
  })
}

has_native_frames <- function(x) {
  !all(is.na(x$functions$library))
}
