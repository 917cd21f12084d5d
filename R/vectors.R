# Small operations on vectors of ids, and on vectors with NA in them.

# Whether each id up to `count` is among `ids`.
occurs <- function(ids, count) {
  tabulate(ids, count) > 0L
}

# For each of `count` groups, its value if it has just one, or else NA.
sole_value <- function(group, value, count) {
  .Call(C_sole_values, as.integer(group), as.integer(value), count)
}

# A list with the values of each of `count` groups.
split_by_id <- function(values, id, count) {
  levels <- as.character(seq_len(count))
  split(values, structure(id, levels = levels, class = "factor"))
}

# Whether no other value is the same.
is_sole <- function(values) {
  !values %in% values[duplicated(values)]
}

is_true <- function(values) {
  !is.na(values) & values
}

# `others` is evaluated only if some of the values are NA.
`%else%` <- function(values, others) {
  if (anyNA(values)) {
    missing <- which(is.na(values))
    values[missing] <- others[missing]
  }
  values
}
