# A task is one piece of code, ready to be run under a recorder. Each call that
# runs it is one timed stretch, whose samples go to the profile `group`.

# `inputs` is from hold_inputs(), or NULL for code that is not to be repeated.
new_task <- function(code, env, inputs, settings, runner = runner_names[[1L]]) {
  task <- list2env(list(
    code = code, label = code_label(code), env = env, inputs = inputs,
    runner = runner
  ))
  # Compiling is slow, and code that runs once at top level does not need it:
  # there R compiles each loop as it comes to it.
  delayedAssign(
    "repeated", if (settings$torture) code else compile_loops(code, env),
    assign.env = task
  )
  delayedAssign(
    "repeat_env", with_foreach_exports(code, env, inputs$env),
    assign.env = task
  )
  task$first <- if (identical(env, globalenv())) code else task$repeated
  task
}

# R would interpret a loop outside the global environment, many times slower
# than at top level or in a function.
compile_loops <- function(code, env) {
  calls <- if (is.call(code)) all.names(code)
  # Compiled, return() would leave the code rather than the calling function.
  if (!any(c("for", "while", "repeat") %in% calls) ||
        length(find_calls(code, "return")) > 0L ||
        compiler::enableJIT(-1L) < 3L) {
    return(code)
  }
  tryCatch(
    compiler::compile(
      code, env, list(suppressAll = TRUE), attr(code, "srcref")[[1L]]
    ),
    error = function(condition) code
  )
}

code_label <- function(code, width = 60L) {
  lines <- trimws(deparse(code, width.cutoff = 500L, nlines = 8L))
  label <- as_text(enc2utf8(paste(lines, collapse = "; ")))
  label <- gsub("(?<=\\{);|;(?= \\})", "", label, perl = TRUE)
  if (nchar(label) <= width) {
    return(label)
  }
  paste0(substr(label, 1L, width - 3L), "...")
}

# The real evaluation. Returns its `seconds`, and its `value` only on request:
# R would copy a value that we had held when the user next changed it.
run_first <- function(recorder, task, group, keeps_value = FALSE) {
  value <- run_stretch(recorder, task, group, list(
    code = task$first, env = task$env, is.repeat = FALSE,
    keeps.value = keeps_value
  ))
  list(value = value, seconds = last_stretch(recorder)[["wall"]])
}

# Whether the clock must stop between repeats, to copy their inputs.
repeats_singly <- function(task) {
  length(task$inputs$private) > 0L
}

# Silent repeats, until either limit is reached, or just one if they must come
# singly. Returns the stretch's figures.
run_repeats <- function(recorder, task, group, runs, seconds) {
  job <- list(
    code = task$repeated, env = task$repeat_env,
    is.repeat = !repeats_singly(task), runs = runs, seconds = seconds
  )
  if (repeats_singly(task)) {
    job$copied <- sum(task$inputs$private)
    job$env <- new.env(parent = job$env)
    copy_variables(names(task$inputs$private), task$inputs$env, job$env)
  }
  silently(run_stretch(recorder, task, group, job))
  last_stretch(recorder)
}

# Every stack that is the code's has these two frames at its root: a marker, and
# one that looks like the user's own call, since errors will name it.
marker_prefix <- ".proftree_stretch_"
runner_names <- c("prof_tree", "prof_compare")

run_stretch <- function(recorder, task, group, job) {
  job <- c(job, list(group = group, first.run = runs_of(recorder, group) + 1L))
  if (recorder$settings$torture) {
    jit <- compiler::enableJIT(0L)
    torture <- gctorture(FALSE)
    on.exit({
      gctorture(torture)
      compiler::enableJIT(jit)
    })
    job$before <- quote(gctorture(TRUE))
    job$after <- quote(gctorture(FALSE))
  }
  on.exit(end_stretch(recorder, group, job$copied %||% 0), add = TRUE)
  marker <- stretch_marker(recorder)
  scope <- list2env(list(job = job))
  scope[[task$runner]] <- call_evaluate
  scope[[marker]] <- call_marked
  do.call(marker, list(call(task$runner, task$code)), envir = scope)
}

# Compiled and without source however the package was loaded, these add no frame
# for .Call() and no line of ours.
bare_function <- function(definition) {
  compiler::cmpfun(utils::removeSource(definition))
}

call_marked <- bare_function(function(run) run)

call_evaluate <- bare_function(function(expr) {
  .Call(C_evaluate, parent.frame()$job)
})

silently <- function(code) {
  void <- file(nullfile(), "w")
  outputs <- sink.number()
  messages <- sink.number("message")
  is_silent <- TRUE
  end_silence <- function() {
    if (is_silent) {
      is_silent <<- FALSE
      sink(if (messages != 2L) getConnection(messages), type = "message")
      while (sink.number() > outputs) sink()
      # The code may have closed every connection.
      try(close(void), silent = TRUE)
    }
  }
  on.exit(end_silence())
  sink(void)
  sink(void, type = "message")
  withCallingHandlers(
    code,
    message = function(condition) tryInvokeRestart("muffleMessage"),
    warning = function(condition) tryInvokeRestart("muffleWarning"),
    # R reports an error before it leaves any function.
    error = function(condition) {
      muffle_if_reported(sys.nframe())
      if (is_silent) {
        end_silence()
        inform_proftree("repeat", paste(
          "The first run worked, but a repeat failed. Each repeat runs in a",
          "child environment; `times = 1` runs the code only once."
        ))
      }
    }
  )
}

# Code may pass an error that it caught to message() or warning(). Those signal
# it straight from their restart, at most two frames before the `handler`.
muffle_if_reported <- function(handler) {
  restart <- computeRestarts()[[1L]]
  is_near <- vapply(sys.frames()[handler - 1:2], identical, NA, restart[[2L]])
  if (any(is_near) && startsWith(restart[[1L]], "muffle")) {
    invokeRestart(restart)
  }
}
