# Which function a frame is running when it shows each of `lines`:
#
# first      if no frame further out shows the line
# again      if one does, and has passed on a function written there
# owner      the function that the line is written in; 0 is top-level code
# is_top     whether top-level code has a statement there
# is_shared  whether short functions share the line, so that it is one of them
# present    the `line` and `fun` of every function with code on a line
#
# Each is NA where the line does not tell.
explain_lines <- function(outline, lines) {
  count <- length(lines$line)
  funs <- place_functions(outline$functions, lines)
  statements <- outline$statements
  statements$at <- match_lines(statements, lines)
  statements <- take_rows(statements, !is.na(statements$at))
  at <- statements$at
  owner <- c(0L, funs$id)[statements$owner + 1L]
  # The statement of a function that began on an earlier line.
  is_outer <- owner > 0L & c(0L, funs$line)[owner + 1L] != statements$line
  has_outer <- occurs(at[is_outer], count)
  is_lazy <- has_outer & !occurs(at[is_outer & !statements$lazy], count)
  has_defined <- occurs(funs$head[!funs$passed], count)
  sole_at <- function(line, rows) sole_value(line[rows], funs$id[rows], count)
  defined <- sole_at(funs$head, is_leading(funs)) %else%
    replace(sole_at(funs$head, !funs$passed), has_outer, NA)
  passed <- sole_value(
    c(funs$head, funs$moved), rep(replace(funs$id, !funs$passed, NA), 2L), count
  )
  outer <- sole_value(at[is_outer], owner[is_outer], count)
  first <- ifelse(has_defined, defined, ifelse(has_outer, outer, passed))
  is_top <- occurs(at[owner == 0L], count) & !has_outer
  list(
    first = replace(first, is_lazy & !has_defined, NA),
    again = passed,
    owner = replace(first, is_top & !has_defined, 0L),
    is_top = is_top,
    is_shared = tabulate(c(funs$head[funs$is_short], funs$moved), count) > 1L,
    present = list(
      line = c(at, funs$head, funs$moved), fun = c(owner, funs$id, funs$id)
    )
  )
}

# Adds each function's `id`, which those that nothing tells apart share, and two
# rows of `lines`: its `head`, and where the compiler has it `moved`, since that
# gives a body with no braces the line of the statement around it.
place_functions <- function(funs, lines) {
  funs$id <- first_match(row_ids(funs$file, funs$line, first_match(funs$name)))
  funs$head <- match_lines(funs, lines)
  funs$moved <- match_lines(list(file = funs$file, line = funs$anchor), lines)
  funs$moved[funs$braced | funs$anchor == funs$line] <- NA
  funs$is_short <- !funs$braced | funs$last == funs$line
  funs
}

# To define or return a function takes no time, so time on the line of a short
# one is its own, unless its parent is all on that line too and may call it.
is_leading <- function(funs) {
  is_inline <- c(0L, funs$line)[funs$parent + 1L] == funs$line & !funs$passed
  is_leading <- !funs$passed & funs$is_short & (is.na(funs$name) | !is_inline)
  replace(is_leading, funs$parent[is_inline], FALSE)
}

match_lines <- function(a, b) {
  # Integers match faster than one double for each pair would.
  ids <- row_ids(c(b$file, a$file), c(b$line, a$line))
  match(ids[length(b$line) + seq_along(a$line)], ids[seq_along(b$line)])
}
