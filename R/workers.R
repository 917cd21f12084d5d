# The recorder's hooks for workers. Forks share its journal; any other worker
# is visited twice, to start a sampler of its own and to fetch the profile.
#
# An engine is a function `visit(request, is_last)`. It returns a list, named by
# worker, of replies as in ask_and_time(), which the first visit gives a `name`.
# The list may have the attributes `problem`, which is no one worker's, and
# `is_cut_short`, if workers that are not in it may only be busy.

# For how many seconds to wait for a worker that is busy.
worker_patience <- 3

lost_problem <- "it died, was stopped or could not be read"
busy_problem <- "it was still busy with a task"

check_workers <- function(workers) {
  if (is_string(workers) && workers %in% c("future", "mirai")) {
    check_installed(workers, sprintf("`workers = \"%s\"`", workers))
  } else if (!isTRUE(workers) && !isFALSE(workers) && !is_cluster(workers)) {
    stop_argument("workers", "TRUE, FALSE, a cluster, \"future\" or \"mirai\"")
  }
}

is_cluster <- function(value) {
  inherits(value, "cluster") && is.list(value)
}

find_engine <- function(workers) {
  if (inherits(workers, "miraiCluster")) {
    mirai_engine(attr(workers, "id"))
  } else if (is_cluster(workers)) {
    cluster_engine(workers)
  } else if (workers == "mirai") {
    mirai_engine()
  } else {
    future_engine()
  }
}

# Called before sampling starts. The result goes to stop_workers().
start_workers <- function(settings) {
  if (is.logical(settings$workers)) {
    return(NULL)
  }
  workers <- list(
    visit = find_engine(settings$workers), recorder = session$recorder
  )
  on.exit(stop_workers(workers))
  workers$started <- workers$visit(is_last = FALSE, worker_request(
    "start", settings[c("real.time", "interval", "native")],
    getOption("proftree.sampler", "auto")
  ))
  on.exit()
  workers
}

# Called once sampling has stopped, however the code ended, and also if
# start_workers() failed. The result goes to add_workers().
stop_workers <- function(workers) {
  if (!is.null(workers)) {
    workers$stopped <- workers$visit(worker_request("stop"), is_last = TRUE)
  }
  workers
}

# `profiles` has one profile for each group, and `stretches` is stretch_table().
add_workers <- function(profiles, workers, stretches) {
  profiles <- lapply(profiles, pack_forks)
  if (is.null(workers)) {
    return(profiles)
  }
  reports <- worker_reports(workers, stretches)
  is_sound <- vapply(reports, function(report) is.null(report$problem), NA)
  warn_lost_workers(reports[!is_sound], c(
    attr(workers$stopped, "problem"),
    if (!all(names(workers$stopped) %in% names(workers$started))) {
      "Some connected only after profiling had started."
    }
  ))
  merge_workers(profiles, reports[is_sound], stretches, workers$recorder)
}

# For each worker, its `name` and either its `problem` or its `profile`, with
# the `clocks` that were read at each visit.
worker_reports <- function(workers, stretches) {
  started <- workers$started
  stopped <- as.list(workers$stopped)
  is_cut_short <- is.null(workers$stopped) ||
    isTRUE(attr(stopped, "is_cut_short"))
  stopped <- stopped[match(names(started), names(stopped))]
  unname(Map(function(first, last) {
    report <- list(
      name = first$name, pid = first$pid, profile = last$value$profile,
      is_timed = last$value$is_timed, clocks = rbind(first$clocks, last$clocks)
    )
    report$problem <- first$problem %||% if (is.null(last)) {
      if (is_cut_short) busy_problem else lost_problem
    } else {
      last$problem %||% profile_problem(report, last$value, stretches)
    }
    report
  }, started, stopped))
}

profile_problem <- function(report, value, stretches) {
  if (is.null(report$profile)) {
    "the sampler was stopped early"
  } else if (isTRUE(value$is_displaced)) {
    "a task called Rprof(), and R has only one profiler"
  } else if (!report$is_timed && has_versions(stretches)) {
    "R's CPU timer cannot tell the versions apart there"
  }
}

# Whether the groups are more than one piece of code and its warm-up.
has_versions <- function(stretches) {
  runs <- as.vector(rowsum(stretches$runs, stretches$group))
  length(runs) > 2L || length(runs) == 2L && runs[[1L]] > 1
}

# `general` has the problems that are no one worker's.
warn_lost_workers <- function(reports, general) {
  problem <- vapply(reports, `[[`, "", "problem")
  name <- vapply(reports, function(report) {
    paste0(report$name, sprintf(" (pid %d)", report$pid))
  }, "")
  lines <- vapply(unique(problem), function(one) {
    sprintf("%s: %s.", toString(name[problem == one]), display_text(one))
  }, "")
  lines <- c(lines, general)
  if (length(lines) > 0L) {
    warn_proftree(
      "workers", "Some workers are not in the profile.%s",
      paste0("\n* ", lines, collapse = "")
    )
  }
}

worker_identity <- quote(
  list(host = Sys.info()[["nodename"]], pid = Sys.getpid())
)

# Code for a worker to evaluate, with only base R in sight. It never fails.
worker_request <- function(action, ...) {
  version <- getNamespaceVersion("proftree")
  request <- bquote(c(
    .(worker_identity),
    tryCatch(
      if (!requireNamespace("proftree", quietly = TRUE)) {
        list(problem = "proftree is not installed there")
      } else if (getNamespaceVersion("proftree") != .(version)) {
        list(problem = "another version of proftree is installed there")
      } else {
        asNamespace("proftree")$serve_request(.(action), .(list(...)))
      },
      error = function(e) list(problem = sub("[.]$", "", conditionMessage(e)))
    )
  ))
  sealed(request)
}

sealed <- function(code) {
  code <- utils::removeSource(code)
  bquote(base::eval(base::quote(.(code)), base::list(), base::baseenv()))
}

# `ask(request)` returns a named list of replies, each with the time that the
# request was `sent`. This adds their `clocks`: a reading of the worker's, and
# the `offset` from it to ours. A request cannot arrive before it was sent, so
# the quickest of several gives the best bound.
ask_and_time <- function(ask, request, pings = 5L) {
  replies <- ask(request)
  ping <- worker_request("ping")
  rounds <- c(list(replies), lapply(seq_len(pings), function(i) ask(ping)))
  all <- unlist(rounds, recursive = FALSE)
  all <- all[!vapply(all, function(reply) is.null(reply$clock), NA)]
  clock <- vapply(all, `[[`, 0, "clock")
  offset <- vapply(all, `[[`, 0, "sent") - clock
  best <- order(-offset)
  best <- best[match(names(replies), names(all)[best])]
  Map(function(reply, row) {
    reply$clocks <- c(worker = clock[row], offset = offset[row])
    reply
  }, replies, best)
}

# What a visit returns when there is nobody to visit.
no_workers <- function(problem = NULL) {
  structure(list(), problem = problem)
}
