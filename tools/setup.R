# Functions for the scripts that install and test proftree. `root` is the folder
# that holds DESCRIPTION.

# The oldest version of each package in some fields of DESCRIPTION, by name.
required_versions <- function(root, fields) {
  text <- read.dcf(file.path(root, "DESCRIPTION"), fields)
  entries <- trimws(unlist(strsplit(text[!is.na(text)], ",")))
  has_version <- grepl(">=", entries, fixed = TRUE)
  stats::setNames(
    ifelse(has_version, gsub(".*>=|[[:space:])]", "", entries), "0.0"),
    sub("[[:space:](].*", "", entries)
  )
}

lacking_packages <- function(versions) {
  is_present <- function(name) {
    nzchar(system.file(package = name)) &&
      utils::packageVersion(name) >= versions[[name]]
  }
  Filter(Negate(is_present), names(versions))
}

# The first library, or else the user's own, which R finds once it exists.
writable_library <- function() {
  if (file.access(.libPaths()[[1L]], 2L) != 0L) {
    own <- strsplit(Sys.getenv("R_LIBS_USER"), .Platform$path.sep)[[1L]][[1L]]
    dir.create(own, recursive = TRUE, showWarnings = FALSE)
    use_library(own)
  }
  .libPaths()[[1L]]
}

# Puts a library first, for this R and for those that it starts.
use_library <- function(folder) {
  .libPaths(c(folder, .libPaths()))
  Sys.setenv(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep))
}

# The user's repositories, with R's first CRAN mirror if none was chosen.
repositories <- function() {
  chosen <- getOption("repos")
  if (length(chosen) == 0L || "@CRAN@" %in% chosen) {
    mirror <- utils::getCRANmirrors(local.only = TRUE)$URL[[1L]]
    chosen <- c(chosen[chosen != "@CRAN@"], CRAN = sub("/$", "", mirror))
  }
  chosen
}

# Installs the packages that are absent or too old, and returns the names of
# those that still are.
install_lacking <- function(versions) {
  lacking <- lacking_packages(versions)
  if (length(lacking) > 0L) {
    message("Installing ", toString(lacking), " and what they need.")
    # fs, which testthat needs, would otherwise want the system's libuv.
    Sys.setenv(USE_BUNDLED_LIBUV = "1")
    options(timeout = max(300, getOption("timeout")))
    cores <- min(parallel::detectCores(), 4L, na.rm = TRUE)
    utils::install.packages(
      lacking, writable_library(), repositories(),
      Ncpus = getOption("Ncpus", cores)
    )
  }
  lacking_packages(versions)
}

stop_if_lacking <- function(lacking) {
  if (length(lacking) > 0L) {
    stop("Could not install ", toString(lacking), ".", call. = FALSE)
  }
}

install_proftree <- function(root, library) {
  stop_if_lacking(install_lacking(required_versions(root, "Imports")))
  output <- suppressWarnings(system2(
    file.path(R.home("bin"), "R"),
    c("CMD INSTALL --preclean --clean -l", shQuote(c(library, root))),
    stdout = TRUE, stderr = TRUE
  ))
  if (!is.null(attr(output, "status"))) {
    writeLines(output)
    stop_if_lacking("proftree")
  }
}

# Tests the installed proftree, and counts the tests by outcome. `filter` is a
# pattern for the names of test files, or NA.
run_tests <- function(root, filter = NA, ...) {
  Sys.setenv(NOT_CRAN = "true")
  logs <- file.path(dirname(root), "shared", "logs")
  if (!nzchar(Sys.getenv("PROFTREE_LOGS")) && dir.exists(logs)) {
    Sys.setenv(PROFTREE_LOGS = logs)
  }
  tests <- testthat::test_dir(
    file.path(root, "tests", "testthat"),
    filter = if (!is.na(filter)) filter, ...,
    reporter = testthat::SummaryReporter$new(
      show_praise = FALSE, max_reports = 100L
    ),
    package = "proftree", load_package = "installed", stop_on_failure = FALSE
  )
  # as.data.frame() of the results misses an error that a warning follows.
  has <- function(classes) {
    vapply(tests, function(test) {
      any(vapply(test$results, inherits, NA, classes))
    }, NA)
  }
  failed <- has(c("expectation_failure", "expectation_error"))
  skipped <- has("expectation_skip") & !failed
  c(sum(!failed & !skipped), sum(failed), sum(skipped))
}

# Prints the counts and ends R, with a status that says whether all is well.
report_tests <- function(counts) {
  cat(toString(paste(counts, c("passed", "failed", "skipped"))), "\n", sep = "")
  quit(status = as.integer(counts[[1L]] == 0L || counts[[2L]] > 0L))
}
