# What happens when the package is loaded and unloaded.

.onLoad <- function(libname, pkgname) {
  # The code may call quit(), and no signal may reach R while it shuts down.
  session$finalizer <- new.env()
  reg.finalizer(session$finalizer, stop_any_recorder, onexit = TRUE)
}

.onUnload <- function(libpath) {
  stop_any_recorder()
  # Code that unloads us while it is profiled still has to return through C.
  if (!any(startsWith(call_names(sys.calls()), marker_prefix))) {
    library.dynam.unload("proftree", libpath)
  }
}

stop_any_recorder <- function(...) {
  if (!is.null(session$recorder)) {
    stop_recorder(session$recorder)
  }
}
