# The engine for mirai. A daemon cannot be addressed alone, so each request goes
# everywhere(), and the replies say whose they are.

# Starting may have to load the package from a slow disk.
mirai_start_seconds <- 60

most_mirai_attempts <- 10L

mirai_engine <- function(compute = NULL) {
  address <- daemons_address(compute)
  is_started <- FALSE
  function(request, is_last) {
    if (is_last) {
      return(last_mirai_visit(request, compute, address, is_started))
    }
    is_started <<- !is.null(address) && await_daemons(compute)
    if (!is_started) {
      return(no_workers())
    }
    replies <- ask_and_time(function(request) {
      ask_daemons(request, compute, mirai_start_seconds)
    }, request)
    replies <- replies[order(names(replies), method = "radix")]
    Map(c, replies, name = sprintf("daemon %d", seq_along(replies)))
  }
}

# NULL without any daemons in other processes.
daemons_address <- function(compute) {
  status <- mirai::status(compute)
  if (status$connections > 0L && !any(startsWith(status$daemons, "inproc:"))) {
    status$daemons
  }
}

# Whether all daemons became free in time.
await_daemons <- function(compute) {
  deadline <- now() + worker_patience
  # A dispatcher would hold up the free ones until the last had its request.
  while (sum(mirai::status(compute)$mirai[c("awaiting", "executing")]) > 0L) {
    if (now() > deadline) {
      return(FALSE)
    }
    Sys.sleep(0.005)
  }
  is_complete(ask_daemons(sealed(worker_identity), compute, worker_patience))
}

last_mirai_visit <- function(request, compute, address, is_started) {
  present <- daemons_address(compute)
  problem <- if (!is.null(present) && !identical(present, address)) {
    "The profiled code set the daemons. Call daemons() before profiling starts."
  } else if (is.null(address)) {
    "No daemons were connected. Call daemons() before profiling starts."
  } else if (!is_started) {
    "A daemon was busy when profiling started, so none was profiled."
  }
  if (!is.null(problem) || is.null(present)) {
    return(no_workers(problem))
  }
  is_prompt <- TRUE
  replies <- ask_and_time(function(request) {
    replies <- if (is_prompt) ask_daemons(request, compute, worker_patience)
    is_prompt <<- is_complete(replies)
    replies
  }, request)
  structure(replies, is_cut_short = !is_prompt)
}

# With no dispatcher, everywhere() now and then reaches one daemon twice and
# another not at all. Every request can safely be sent again.
ask_daemons <- function(request, compute, seconds) {
  replies <- list()
  for (attempt in seq_len(most_mirai_attempts)) {
    latest <- ask_everywhere(request, compute, seconds)
    replies <- c(replies, latest)
    # Only the first reply to a stop has the profile.
    replies <- replies[order(vapply(replies, function(x) is.null(x$value), NA))]
    replies <- replies[!duplicated(names(replies))]
    if (!is_complete(latest) ||
          length(replies) >= mirai::status(compute)$connections) {
      break
    }
  }
  structure(replies, is_complete = is_complete(latest))
}

# A request that is not answered in time stays queued, and does no harm there.
ask_everywhere <- function(request, compute, seconds) {
  sent <- now()
  tasks <- do.call(mirai::everywhere, list(request, .compute = compute))
  is_pending <- function() vapply(tasks, mirai::unresolved, NA)
  while (any(is_pending()) && now() < sent + seconds) {
    Sys.sleep(0.001)
  }
  is_done <- !is_pending()
  replies <- lapply(unclass(tasks)[is_done], function(task) task$data)
  replies <- lapply(Filter(is.list, replies), c, sent = sent)
  names(replies) <- vapply(replies, function(reply) {
    paste(reply$host, sprintf("%010d", reply$pid))
  }, "")
  structure(replies, is_complete = all(is_done))
}

is_complete <- function(replies) {
  isTRUE(attr(replies, "is_complete"))
}
