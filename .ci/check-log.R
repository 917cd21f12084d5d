# Fails unless the R CMD check in the folder given ran to its end, and found
# nothing that is the package's doing.
folder <- commandArgs(TRUE)[[1L]]
log <- file.path(folder, "00check.log")
found <- tools::check_packages_in_dir_details(logs = log)
found <- found[!found$Status %in% c("OK", "Note_to_CRAN_maintainers"), ]

# The flags are those that this R was built with: src/Makevars adds no -m flag.
is_from_r <- found$Check == "compilation flags used" & grepl(
  "^[^\n]*non-portable flag\\(s\\):(\\s+.-m[a-z=-]+.)+$", found$Output
)
found <- found[!is_from_r, ]

for (failure in Sys.glob(file.path(folder, "tests", "*.fail"))) {
  writeLines(readLines(failure))
}
if (nrow(found) > 0L) {
  print(found)
  quit(status = 1L)
}
stopifnot(any(startsWith(readLines(log), "Status:")))
