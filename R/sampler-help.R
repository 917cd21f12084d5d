#' How proftree samples, on each platform
#'
#' On x86-64 Linux with glibc, proftree keeps the clock itself and has R write
#' only the stacks. Everywhere else, and where `/proc` cannot be read, it uses
#' R's own timer behind the same functions. `prof_info(x)$sampler` says which
#' made a profile, and `options(proftree.sampler = "timer")` asks for R's.
#'
#' @section proftree's sampler:
#' * **Both clocks.** Each sample stands for the measured time since the last,
#'   so the root equals the clock. `wait` is all time off the processor: asleep,
#'   blocked, or queued behind other programs on a busy machine.
#' * **Blocking calls** keep their results. A wait is signalled once, and the
#'   handler finishes the call. Sleeps, `poll()` and `select()` keep their
#'   deadlines; `epoll_wait()`, `sigtimedwait()` and socket timeouts can last up
#'   to one and a half intervals longer.
#' * **The interval** varies at random by half its length. The default starts at
#'   1 ms and doubles after every 60,000 samples or 16 MB of records, so a job
#'   of a day has under a million samples and 300 MB of records. An `interval`
#'   that you give doubles only after every 1 GB. Nothing is written to disk.
#' * **Deep stacks.** R cannot write a stack of more than about 10 kB. Its inner
#'   frames are kept under `<deep stack>`, and that goes under its true callers
#'   when a collection that deep reveals them, or else under the root.
#'
#' With every core busy, Linux 6.6 to 6.11 may let the clock run only when R
#' blocks, which moves time from short bursts of work to the waits between them.
#'
#' @section Memory:
#' * Vectors of 16 kB or more are counted by [utils::Rprofmem()], and go to the
#'   call that made them. When they come faster than the samples, lines of one
#'   function that make vectors of one size share them by sampling. Past a few
#'   thousand a second, the heap's growth gives their total, and a sample of
#'   them gives the calls.
#' * Smaller vectors are measured from the heap's growth, which leaves out each
#'   one's 48-byte header, and go to the code that the next sample finds
#'   running. So where they take turns with slower code within a millisecond,
#'   that code gets most of them. `gc = "torture"` tells the two apart.
#' * Growth that a collection hides is estimated from the rate just before it.
#'   That errs low where one call into C fills the heap between two samples.
#' * If R lacks `capabilities("profmem")`, or you are using `Rprofmem()`
#'   yourself, memory is a lower bound and is labelled so.
#'
#' @section What R's timer lacks:
#' * It has one clock. Under `real.time = TRUE`, on Windows and from R 4.4 on,
#'   waits go to their calls but `cpu` and `wait` are known only for the whole.
#'   Otherwise waits are one row, `<waiting>`. Windows has no
#'   `real.time = FALSE`.
#' * When it samples real time on Linux or macOS, it interrupts blocking calls
#'   in C code, which may then fail or never time out. `real.time = FALSE`
#'   avoids that.
#' * Its interval is fixed, 5 ms by default, and on Linux never less than the
#'   kernel's tick or, from R 4.3 on, 10 ms. Samples have no times of their own:
#'   they share out the measured clock equally.
#' * Its log is in the temporary folder, and grows for as long as it runs.
#' * Memory is a lower bound, there are no native frames, and forked workers are
#'   not sampled and cannot profile themselves.
#' * `<deep stack>` is always under the root, and from R 4.3 on has no frames.
#' * On Windows, a profile that you started with [utils::Rprof()] cannot be
#'   detected, and is ended.
#'
#' @section One profiler at a time:
#' R has only one profiler. Starting while `Rprof()` or proftree is recording is
#' an error; if R gives no sign of it until it has been stopped, as under
#' `event = "elapsed"`, it is a warning. If the profiled code calls `Rprof()`,
#' there is a warning, its own profile is left running, and the time from then
#' on is under `<not sampled>`.
#'
#' @name proftree-sampler
NULL
