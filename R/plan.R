# How often code is run, and what happens between its runs.

# Before shorter runs, a collection would cost more than it evens out.
auto_gc_seconds <- 0.25

# Repeats pause this often, for the progress bar.
stretch_seconds <- 0.2

new_plan <- function(target.time = 1, times = NULL, gc = "auto",
                     verbose = interactive()) {
  check_number(target.time)
  if (!is.null(times)) {
    check_number(times, 1, .Machine$integer.max - 1L, whole = TRUE)
  }
  if (!isTRUE(gc) && !isFALSE(gc) &&
        !(is_string(gc) && gc %in% c("auto", "torture"))) {
    stop_argument("gc", "\"auto\", TRUE, FALSE or \"torture\"")
  }
  check_flag(verbose)
  list(target.time = target.time, times = times, gc = gc, verbose = verbose)
}

# Whether to collect before a run that is expected to take `seconds`.
collects_before <- function(plan, seconds) {
  isTRUE(plan$gc) || (plan$gc == "auto" && seconds >= auto_gc_seconds)
}

# Profiles `code` as `plan` says. If `abandon_if()` holds for the first run's
# value, the result is only `list(value =)`.
record_code <- function(code, env, plan, settings, abandon_if = NULL) {
  code <- with_chunk_source(code)
  names <- if (may_repeat(plan)) uncached_inputs(code)
  plan <- fit_plan(plan, code, names, env)
  inputs <- if (may_repeat(plan)) hold_inputs(names, list(code), env)
  on.exit(release_inputs(inputs))
  task <- new_task(code, env, inputs, settings)
  first_group <- 1L
  repeat_group <- if (is.null(plan$times)) 2L else first_group
  abandoned <- NULL
  keep <- function(profiles) {
    if (is.null(abandoned)) {
      session$last <- join_runs(profiles, task$label)
    }
  }
  with_recorder(settings, list(code), env, keep, function(recorder) {
    if (collects_before(plan, 0)) {
      gc(verbose = FALSE)
    }
    first <- run_first(recorder, task, first_group, !is.null(abandon_if))
    if (!is.null(abandon_if) && abandon_if(first$value)) {
      abandoned <<- list(value = first$value)
    } else if (needs_repeats(recorder, plan, first$seconds)) {
      # Holding the value would keep its memory in use.
      first$value <- NULL
      repeat_task(recorder, task, repeat_group, plan, first$seconds)
    }
  })
  abandoned %||% session$last
}

# Adds any `problem` that rules out repeats which were not asked for. `inputs`
# are the variables that the code overwrites.
fit_plan <- function(plan, code, inputs, env) {
  lazy <- Filter(function(name) is_lazy(name, env), inputs)
  unheld <- vapply(lazy, function(name) {
    sprintf(
      "overwrites %s, which cannot be kept for repeats %s", quote_text(name),
      if (bindingIsActive(name, env)) {
        "since it is an active binding"
      } else {
        "unless you force() it"
      }
    )
  }, "")
  if (is.null(plan$times)) {
    if (is.name(code)) {
      # It may be a wrapper's lazy argument, which R evaluates only once.
      plan$times <- 1
    } else if (length(lazy) > 0L) {
      plan$problem <- unheld[[1L]]
    } else if (sum(variable_bytes(inputs, env)) > most_held_bytes) {
      plan$problem <- sprintf(
        "overwrites over %s of its inputs", format_bytes(most_held_bytes)
      )
    }
  } else if (length(lazy) > 0L) {
    inform_proftree("inputs", "The code %s.", unheld[[1L]])
  } else if (plan$times > 1 && is.name(code) && is_lazy(code, env) &&
               !bindingIsActive(code, env)) {
    warn_proftree("times", paste(
      "%s is an argument, which R evaluates only once, so there is one run.",
      "To repeat its code, pass substitute() of it with `quoted = TRUE`."
    ), quote_text(as.character(code)))
    plan$times <- 1
  }
  plan
}

may_repeat <- function(plan) {
  !isTRUE(plan$times == 1) && is.null(plan$problem)
}

needs_repeats <- function(recorder, plan, seconds) {
  is_wanted <- !is.null(plan$times) ||
    (seconds < plan$target.time / 2 && is_sampling(recorder))
  if (is_wanted && !is.null(plan$problem)) {
    inform_proftree(
      "once", "The code ran once: it %s. Give `times` to repeat it anyway.",
      plan$problem
    )
  }
  is_wanted && may_repeat(plan)
}

repeat_task <- function(recorder, task, group, plan, seconds_per_run) {
  restore_seed <- hold_seed()
  on.exit(restore_seed())
  runs <- (plan$times %||% .Machine$integer.max) - 1
  seconds <- if (is.null(plan$times)) plan$target.time else Inf
  show_progress <- progress_bar(plan$verbose, environment())
  start <- now()
  done <- 0
  repeat {
    collects <- collects_before(plan, seconds_per_run)
    if (collects) {
      gc(verbose = FALSE)
    }
    stretch <- run_repeats(
      recorder, task, group,
      runs = if (collects) 1L else runs - done,
      seconds = min(stretch_seconds, seconds - (now() - start))
    )
    done <- done + stretch[["runs"]]
    seconds_per_run <- stretch[["wall"]] / stretch[["runs"]]
    share <- max(done / runs, (now() - start) / seconds)
    if (share >= 1 || (is.null(plan$times) && !is_sampling(recorder))) {
      break
    }
    show_progress(share)
  }
}

now <- function() {
  .Call(C_wall_clock)
}

# Returns a function that takes the share done. The bar ends with `env`'s call.
progress_bar <- function(verbose, env) {
  if (!verbose) {
    return(function(share) NULL)
  }
  id <- cli::cli_progress_bar("Profiling", total = 1000, .envir = env)
  # cli waits two seconds before it shows a bar, and most profiles are shorter.
  cli::cli_progress_update(0, id = id, force = TRUE, .envir = env)
  function(share) {
    cli::cli_progress_update(
      set = floor(share * 1000), id = id, force = cli::is_dynamic_tty(),
      .envir = env
    )
  }
}

# Returns a function that puts the random seed back.
hold_seed <- function() {
  env <- globalenv()
  seed <- env$.Random.seed
  function() {
    if (!is.null(seed)) {
      env$.Random.seed <- seed
    } else if (!is.null(env$.Random.seed)) {
      rm(".Random.seed", envir = env)
    }
  }
}

# `profiles` holds the first run's group and, after a warm-up, the repeats'.
join_runs <- function(profiles, label) {
  if (length(profiles) == 0L) {
    return(session$last)
  }
  profiles <- lapply(profiles, replace, "label", label)
  x <- profiles[[length(profiles)]]
  x$info$first.run <- profiles[[1L]]$info$first.run
  if (length(profiles) > 1L) {
    x$first <- profiles[[1L]]
    x$first$info$status <- "complete"
  }
  x
}
