# Compiles one of the C or C++ workloads in this folder, and returns the path of
# the library, or NULL if it could not be built.
build_workload <- function(source, name = tools::file_path_sans_ext(source)) {
  folder <- tempfile("workload")
  dir.create(folder)
  file.copy(system.file("workloads", source, package = "proftree"), folder)
  library <- paste0(name, .Platform$dynlib.ext)
  before <- setwd(folder)
  on.exit(setwd(before))
  status <- system2(
    file.path(R.home("bin"), "R"), c("CMD", "SHLIB", "-o", library, source),
    stdout = FALSE, stderr = FALSE, env = "R_TESTS="
  )
  if (status == 0L) file.path(folder, library)
}

blocking_calls <- c(
  "usleep", "nanosleep", "poll", "ppoll", "select", "epoll_wait",
  "sem_timedwait", "sigtimedwait", "recv", "read"
)

# Needs blocking.c to be loaded.
block <- function(call, seconds, count = 1L) {
  result <- .C(
    "block", call, seconds, as.integer(count),
    cut.short = 0L, length = 0, PACKAGE = "blocking"
  )
  result[c("cut.short", "length")]
}
