# The lines above every console view: what was profiled, its overall figures,
# and whatever the reader must know to trust the rest.

# With fewer, a share of one half is uncertain by more than 14 points.
enough_samples <- 50L

header_lines <- function(label, figures, notes, console) {
  label <- display_text(gsub("\\s*\n\\s*", " ", label))
  notes <- lapply(notes, function(note) {
    lines <- wrap_prose(note, console, console$width - 2L)
    paste(c(paint("!", console$note), rep(" ", length(lines) - 1L)), lines)
  })
  c(
    paint(clip_text(label, console$width, console), console$bold),
    wrap_pieces(figures, " | ", console),
    unlist(notes)
  )
}

# `info` is from prof_info(), here and below.
header_figures <- function(x, info) {
  in_workers <- worker_seconds(x)
  if (!isTRUE(in_workers > 0)) {
    return(process_figures(info))
  }
  c(
    if (info$samples > 0L) process_figures(info),
    paste(format_time(in_workers), "in workers")
  )
}

worker_seconds <- function(x) {
  if (!has_workers(x)) {
    return(0)
  }
  sum(x$samples$duration[is_worker_sample(x)]) / x$info$runs
}

process_figures <- function(info) {
  is_some <- function(value) isTRUE(value > 0)
  c(
    if (info$runs == 1) {
      paste0(format_time(info$wall), if (info$wall == 0) " s")
    } else {
      paste0(format_time(info$wall), " per run, ", counted(info$runs, "run"))
    },
    if (!is.na(info$cpu)) paste("CPU", format_time(info$cpu)),
    if (is_some(info$wait)) paste("waiting", format_time(info$wait)),
    if (is_some(info$gc)) paste("GC", format_time(info$gc)),
    if (is_some(info$alloc)) {
      paste0(
        format_bytes(info$alloc), " allocated",
        if (info$memory %in% "lower bound") " (lower bound)"
      )
    },
    if (is_some(info$peak)) paste("peak heap", format_bytes(info$peak)),
    counted(info$samples, "sample")
  )
}

counted <- function(count, noun) {
  paste0(format_count(count), " ", noun, if (count != 1) "s")
}

profile_notes <- function(x, info) {
  c(
    status_note(info$status),
    if (isTRUE(info$skipped > 0)) {
      sprintf("Skipped %s of the log.", counted(info$skipped, "damaged line"))
    },
    sample_note(x, info),
    first_run_note(x, info),
    other_cpu_note("Other threads", info$thread.cpu, info),
    # Forked workers are children too, and have a tree of their own.
    if (isTRUE(info$child.cpu > 1.5 * worker_seconds(x))) {
      other_cpu_note("Child processes", info$child.cpu, info)
    },
    if (!x$view$real.time) "Times below are CPU time: waiting is left out."
  )
}

status_note <- function(status) {
  if (!status %in% "complete") {
    paste("Partial profile:", switch(status,
      error = "the code ended in an error.",
      interrupted = "the code was interrupted.",
      "recording stopped before the code ended."
    ))
  }
}

sample_note <- function(x, info) {
  if (info$samples == 0L) {
    return(if (!any(x$samples$duration > 0)) "This profile has no samples.")
  }
  # Our sampler measures a wait of any length with one sample.
  is_wait <- info$sampler == "proftree" && isTRUE(info$wait > 0.9 * info$wall)
  if (isTRUE(info$samples < enough_samples && !is_wait)) {
    "Too few samples to trust the shares: record for longer."
  }
}

first_run_note <- function(x, info) {
  is_slow <- info$first.run > max(2 * info$wall, info$wall + 0.01)
  if (isTRUE(is_slow) && !x$view$rooted) {
    sprintf(
      "The first run took %s: see prof_filter(x, run = \"first\").",
      format_time(info$first.run)
    )
  }
}

other_cpu_note <- function(who, seconds, info) {
  # The system counts this time in ticks of up to 10 ms.
  if (isTRUE(seconds > 0.1 * info$wall && seconds * info$runs > 0.02)) {
    sprintf(
      "%s used %s of CPU%s, on top of the figures above.", who,
      format_time(seconds), if (info$runs > 1) " per run" else ""
    )
  }
}

special_meanings <- c(
  "<deep stack>" = "stands for outer calls of a stack too long for R to write.",
  "<waiting>" = "is time off the processor, in a call that is not known.",
  "<idle>" = "is time at R's prompt, with no code running.",
  "<not sampled>" = "is time in which the code's own Rprof() stopped sampling."
)

worker_meanings <- c(
  "<idle>" = "under <workers> is a worker waiting for its next task.",
  "<transfer>" = "is a worker reading its task or sending its result.",
  "<engine>" = "marks where a worker's own calls start.",
  "<future>" = "marks where a future's own calls start.",
  special_meanings[names(special_meanings) != "<idle>"]
)

# Explains the special names among those of the `main` process and `workers`.
special_notes <- function(main, workers) {
  explain <- function(names, meanings) {
    found <- occurs(match(names, names(meanings)), length(meanings))
    paste(names(meanings), meanings)[found]
  }
  unique(c(explain(main, special_meanings), explain(workers, worker_meanings)))
}
