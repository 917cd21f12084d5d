# Runs several versions under one recorder. After the warm-up come rounds, in
# which each version has one block: a timed stretch of one or more runs.

# Many short blocks follow the machine's drift most closely, but each starts
# with the processor's caches cold.
usual_rounds <- 100L
shortest_block <- 0.01

# Runs are numbered with integers.
most_block_runs <- 1e6

# Slow code gets `wanted_rounds`, or `fewest_rounds` once patience has run out.
wanted_rounds <- 6L
fewest_rounds <- 4L
patience_seconds <- 30

# Half the width of an interval that is narrow enough, as a share of the whole.
wanted_margin <- 0.04

# Returns each version's profile, and its `blocks` as rows of stretch_table().
# With n versions, groups 1 to n are the first runs, the next n are the rounds,
# and the last is thrown away. If `plan$is.single`, a block is one run.
record_versions <- function(codes, envs, plan, settings) {
  names <- if (may_repeat(plan)) overwritten_inputs(codes)
  inputs <- lapply(envs, function(env) {
    hold_inputs(names, codes, env, is_eager = TRUE)
  })
  on.exit(lapply(inputs, release_inputs))
  tasks <- Map(new_task, codes, envs, inputs, list(settings), "prof_compare")
  plan$is.single <- isTRUE(plan$gc) || any(vapply(tasks, repeats_singly, NA))
  count <- length(tasks)
  running <- 1L
  result <- list()
  keep <- function(profiles) {
    has_run <- which(!is.na(result$recorder$runs))
    result$profiles <<- Map(function(task, version) {
      groups <- intersect(version + c(0L, count), has_run)
      join_runs(profiles[groups], task$label)
    }, tasks, seq_len(count))
    session$last <- result$profiles[[running]]
  }
  with_recorder(settings, unname(codes), envs[[1L]], keep, function(recorder) {
    result$recorder <<- recorder
    seconds <- vapply(seq_len(count), function(version) {
      running <<- version
      if (collects_before(plan, 0)) {
        gc(verbose = FALSE)
      }
      run_first(recorder, tasks[[version]], version)$seconds
    }, 0)
    run_block <- function(version, is_kept, runs, seconds) {
      running <<- version
      group <- count + if (is_kept) version else count + 1L
      block <- run_repeats(recorder, tasks[[version]], group, runs, seconds)
      block[["wall"]] / block[["runs"]]
    }
    run_rounds(plan, seconds, run_block, function() {
      is_clear(version_blocks(recorder, count), plan$target.time)
    })
  })
  list(
    profiles = result$profiles, blocks = version_blocks(result$recorder, count)
  )
}

version_blocks <- function(recorder, count) {
  stretches <- stretch_table(recorder)
  lapply(count + seq_len(count), function(group) {
    take_rows(stretches, stretches$group == group)
  })
}

# Whether more rounds would tell little. Stopping as soon as a change is
# significant would make false ones, so only an overwhelming change counts. On a
# busy machine CPU time is precise first, but to find the function that changed
# takes the samples of about `seconds` of it.
is_clear <- function(blocks, seconds) {
  is_clear_in <- function(real_time) {
    changes <- whole_changes(blocks, real_time)
    wanted <- pmax(wanted_margin, abs(changes$log.ratio) / 4)
    isTRUE(all(changes$margin < wanted))
  }
  cpu <- vapply(blocks, function(block) sum(block$cpu), 0)
  is_clear_in(TRUE) || (min(cpu) >= seconds && is_clear_in(FALSE))
}

# `seconds` is what each version's first run took. `run_block()` takes a
# version, whether the block counts, and its limits in runs and seconds, and
# returns the seconds per run. Rounds go on past `plan$target.time`, up to
# `plan$longest.time`, until `is_enough()`.
run_rounds <- function(plan, seconds, run_block, is_enough) {
  restore_seed <- hold_seed()
  on.exit(restore_seed())
  count <- length(seconds)
  # R compiles a function on its second call.
  if (is.null(plan$times) && max(seconds) < auto_gc_seconds) {
    seconds <- vapply(seq_len(count), run_block, 0, FALSE, 1L, 0)
  }
  next_order <- balanced_orders(count)
  show_progress <- progress_bar(plan$verbose, environment())
  start <- now()
  done <- 0L
  repeat {
    spent <- now() - start
    share <- share_done(plan, done, spent, count * plan$longest.time)
    is_due <- share_done(plan, done, spent, count * plan$target.time) >= 1
    if (share >= 1 || (is_due && is_enough())) {
      break
    }
    show_progress(share)
    done <- done + 1L
    # The versions are treated alike, or one would clear up after the other.
    collects <- collects_before(plan, max(seconds))
    limits <- block_limits(plan, done, max(seconds))
    rewind_seed <- hold_seed()
    for (version in next_order()) {
      rewind_seed()
      if (collects) {
        gc(verbose = FALSE)
      }
      seconds[version] <- run_block(version, TRUE, limits$runs, limits$seconds)
    }
  }
}

# The number of rounds under `times`.
planned_rounds <- function(plan) {
  min(plan$times - 1, if (!plan$is.single) usual_rounds)
}

# The most `runs` and `seconds` for the blocks of a round.
block_limits <- function(plan, round, slowest) {
  if (!is.null(plan$times)) {
    runs <- plan$times - 1
    rounds <- planned_rounds(plan)
    runs <- runs %/% rounds + (round <= runs %% rounds)
    return(list(runs = runs, seconds = Inf))
  }
  # Beside slow code, quick code needs blocks long enough to collect its own
  # garbage in.
  seconds <- max(
    plan$target.time / usual_rounds, min(slowest / 2, stretch_seconds),
    min(shortest_block, plan$target.time / 20)
  )
  list(runs = if (plan$is.single) 1L else most_block_runs, seconds = seconds)
}

share_done <- function(plan, rounds, seconds, budget) {
  if (!is.null(plan$times)) {
    return(min(rounds / planned_rounds(plan), 1, na.rm = TRUE))
  }
  needed <- if (seconds < patience_seconds) wanted_rounds else fewest_rounds
  min(rounds / needed, seconds / budget, na.rm = TRUE)
}

# Returns a function that gives each round's order. Every `count` rounds are the
# rotations of one shuffle, so each version takes each place once.
balanced_orders <- function(count) {
  shuffle <- new_shuffler()
  versions <- shifts <- integer()
  function() {
    if (length(shifts) == 0L) {
      versions <<- shuffle(count)
      shifts <<- shuffle(count)
    }
    order <- versions[(seq_len(count) + shifts[[1L]]) %% count + 1L]
    shifts <<- shifts[-1L]
    order
  }
}

# Lehmer's generator, since R's belongs to the code that is being timed.
new_shuffler <- function() {
  modulus <- 2^31 - 1
  state <- floor(now() * 1e6) %% (modulus - 1) + 1
  draw <- function(i) state <<- (state * 48271) %% modulus
  function(count) order(vapply(seq_len(count), draw, 0))
}
