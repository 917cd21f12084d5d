# What runs on a worker, at the request of the process that is profiled.

serve_request <- function(action, arguments) {
  clock <- now()
  value <- switch(action,
    start = do.call(start_as_worker, arguments),
    stop = stop_as_worker()
  )
  list(clock = clock, value = value)
}

start_as_worker <- function(settings, sampler) {
  # An earlier parent may never have come back.
  stop_as_worker()
  old <- options(proftree.sampler = sampler)
  on.exit(options(old))
  recorder <- new_recorder(do.call(new_settings, settings))
  recorder$callers <- character()
  on.exit(if (is.null(recorder$origin)) stop_recorder(recorder), add = TRUE)
  start_recorder(recorder, list(), emptyenv())
  # Source files must keep the names that the parent knows them by.
  release_sources(recorder$sources)
  .Call(C_begin_stretch, 1L)
  recorder$origin <- now()
  stop_when_orphaned(recorder, daemon_connection())
  NULL
}

# A cluster's node ends with its parent, but a mirai daemon may live on to serve
# another. Nothing of ours runs between its tasks, so we look after each garbage
# collection for a change in what `connection()` returns.
stop_when_orphaned <- function(recorder, connection) {
  if (is.null(connection)) {
    return()
  }
  first <- connection()
  look <- function(...) {
    if (!identical(session$recorder, recorder)) {
      return()
    }
    if (identical(connection(), first)) {
      reg.finalizer(new.env(), look)
    } else {
      stop_recorder(recorder)
    }
  }
  look()
}

# In a mirai daemon, a function that counts its connections, present and past.
daemon_connection <- function() {
  if (!isNamespaceLoaded("mirai")) {
    return(NULL)
  }
  is_daemon <- function(frame) identical(sys.function(frame), mirai::daemon)
  frame <- Find(is_daemon, seq_len(sys.nframe()))
  socket <- if (!is.null(frame)) sys.frame(frame)$sock
  dialer <- attr(socket, "dialer")[[1L]]
  if (!is.null(dialer)) {
    function() {
      c(nanonext::stat(socket, "pipes"), nanonext::stat(dialer, "connect"))
    }
  }
}

# Returns the raw `profile`, with times by this process's clock, or NULL.
stop_as_worker <- function() {
  recorder <- session$recorder
  if (is.null(recorder$origin) || recorder$pid != Sys.getpid()) {
    return(NULL)
  }
  suspendInterrupts({
    end_stretch(recorder, 1L)
    stop_recorder(recorder)
  })
  x <- recorder$raw
  x$samples$group <- NULL
  x$samples$time <- x$samples$time + recorder$origin
  list(
    profile = compact_profile(x), is_displaced = recorder$is_displaced,
    is_timed = !isFALSE(recorder$counts_waits)
  )
}
