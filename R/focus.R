#' Zoom in on part of a profile
#'
#' `prof_focus()` keeps the time spent under a function or a node, which becomes
#' the root. For a function, calls from everywhere are merged. For a file or a
#' line, it keeps the samples that were there or in something called from there.
#'
#' @param x A profile.
#' @param what A function's name, as for [prof_filter()], or a node's `id` in
#'   `as.data.frame(x)`. A file's name, or a place such as `"model.R:12"`, also
#'   works.
#' @param file,line A source file, by its path or the end of it, and any of its
#'   lines. With one file in the profile, `line` alone is enough.
#' @return A `prof_tree`.
#' @seealso [prof_filter()] keeps the callers too.
#' @examples
#' p <- prof_tree(lm(mpg ~ ., mtcars), target.time = 0.2)
#' prof_focus(p, "lm")
#' tree <- as.data.frame(p)
#' prof_focus(p, tree$id[[which.max(tree$self)]])
#' @export
prof_focus <- function(x, what = NULL, file = NULL, line = NULL) {
  check_profile(x)
  if (is.null(what) == (is.null(file) && is.null(line))) {
    stop_argument("what", "given, or else `file` or `line`")
  }
  if (is.null(what)) {
    return(focus_place(x, file, line))
  }
  if (is.numeric(what)) {
    return(focus_node(x, what))
  }
  check_string(what)
  if (what == top_level_name) {
    return(prof_filter(x, keep = what))
  }
  longer <- setdiff(full_names(x, what), what)
  name <- if (length(longer) == 1L) longer else what
  is_inside <- shows_function(x, name)
  if (any(is_inside)) {
    return(focus_function(x, name, is_inside))
  }
  path <- sub(":[0-9]+$", "", what)
  if (length(matching_files(x, path)) == 0L) {
    stop_no_function(x, name, setdiff(longer, name))
  }
  focus_place(x, path, if (path != what) as.numeric(sub(".*:", "", what)))
}

# Whether the view shows this function in each stack; stack `i` is at `i + 1`.
shows_function <- function(x, name) {
  is_named <- function_names(x, TRUE) == name
  is_leaf <- is_named[.Call(C_shown_functions, x)]
  c(isTRUE(is_leaf[[1L]]), is_under(x$stacks$parent, is_leaf[-1L]))
}

stop_no_function <- function(x, name, similar) {
  stop_proftree(
    "not_found", "No function %s is in this profile%s.", quote_text(name),
    if (name %in% x$functions$name) {
      "'s view; update() can show folded frames"
    } else if (length(similar) > 0L) {
      paste(", but it has", toString(quote_text(similar), 300L))
    } else {
      "; prof_functions() lists those that are"
    }
  )
}

focus_function <- function(x, name, is_inside = shows_function(x, name)) {
  x <- reroot(x, is_inside, name)
  with_first(x, focus_function, name)
}

focus_node <- function(x, what) {
  tree <- call_tree(x, columns = NULL, stacks = TRUE)
  check_number(what, 1, length(tree$parent), whole = TRUE)
  if (what == 1) {
    return(x)
  }
  path <- tree_paths(tree, what)
  # The warm-up has a tree, and so ids, of its own.
  with_first(focus_row(x, tree, what, tree_names(tree, what)), function(first) {
    own <- call_tree(first, columns = NULL, stacks = TRUE)
    rows <- which(tree_names(own) == tree_names(tree, what))
    row <- rows[tree_paths(own, rows) == path]
    focus_row(first, own, row, tree_names(tree, what))
  })
}

focus_row <- function(x, tree, row, name) {
  is_node <- seq_along(tree$parent) %in% row
  is_inside <- is_under(tree$parent, is_node)[tree$stack.row]
  if (x$view$inverted) {
    keep_samples(x, is_inside[x$samples$stack + 1L])
  } else {
    reroot(x, is_inside, name)
  }
}

# Cuts each stack where it gets inside, and drops those that never do.
reroot <- function(x, is_inside, name) {
  if (name != workers_name) {
    parent <- x$stacks$parent
    is_cut <- is_inside[-1L] & !is_inside[parent + 1L]
    parent[which(is_cut)] <- 0L
    branches <- workers_stacks(x)
    if (length(branches) > 0L) {
      # Workers' time must stay out of the main process's.
      parent[which(is_cut & is_in_stacks(x, branches))] <- branches[[1L]]
    }
    x$stacks$parent <- parent
  }
  x$view$rooted <- name != workers_name
  x$label <- name
  keep_samples(x, is_inside[x$samples$stack + 1L])
}

matching_files <- function(x, file) {
  paths <- chartr("\\", "/", x$files$path)
  wanted <- chartr("\\", "/", file)
  is_same <- paths %in% c(wanted, normalizePath(wanted, "/", mustWork = FALSE))
  which(if (any(is_same)) is_same else endsWith(paths, paste0("/", wanted)))
}

# The one file that `file` names, as rows of the profile's table of files.
find_file <- function(x, file) {
  rows <- seq_along(x$files$path)
  if (!is.null(file)) {
    check_string(file)
    rows <- matching_files(x, file)
  }
  paths <- unique(x$files$path[rows])
  if (length(paths) != 1L) {
    stop_proftree(
      "not_found", "`file` must name one of the profile's source files: %s.",
      if (length(x$files$path) == 0L) {
        "it has none"
      } else {
        toString(quote_text(if (length(paths)) paths else x$files$path), 300L)
      }
    )
  }
  rows
}

focus_place <- function(x, file, line) {
  path <- x$files$path[[find_file(x, file)[[1L]]]]
  if (!is.null(line) && (!is.numeric(line) || !length(line) || anyNA(line))) {
    stop_argument("line", "one or more line numbers")
  }
  x <- keep_place(x, path, line)
  if (length(x$samples$stack) == 0L) {
    stop_proftree(
      "not_found", "No sample was there; prof_lines() lists the lines with any."
    )
  }
  x
}

keep_place <- function(x, path, line) {
  is_there <- x$files$path[x$frames$file] %in% path &
    (is.null(line) | x$frames$line %in% line)
  is_inside <- c(FALSE, is_under(x$stacks$parent, is_there[x$stacks$frame]))
  x <- keep_samples(x, is_inside[x$samples$stack + 1L])
  with_first(x, keep_place, path, line)
}
