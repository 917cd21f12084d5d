# Numbering equal values, which is how tables are grouped and joined.

# Numbers the distinct rows of integer columns in order of first appearance.
# Any but the first may be logical.
row_ids <- function(first, second = NULL, ...) {
  ids <- .Call(C_pair_ids, first, second)
  if (...length() > 0L) row_ids(ids, ...) else ids
}

# which(!duplicated(ids)), for ids from row_ids(). NA is skipped.
first_appearances <- function(ids) {
  .Call(C_first_appearances, ids)
}

first_match <- function(values) {
  match(values, values)
}
