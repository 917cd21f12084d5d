test_that("a profile without workers has an empty table", {
  table <- prof_workers(profile_of(f = 1))
  expect_identical(nrow(table), 0L)
  expect_named(
    table, c("worker", "pid", "busy", "idle", "transfer", "cpu", "alloc")
  )
})

test_that("figures are per run, and NA where not recorded", {
  x <- profile_with_workers("f", c("g", "g", "<idle>", "<transfer> > <GC>"))
  x$info$runs <- 2
  expect_identical(prof_workers(x), data.frame(
    worker = "1", pid = 2L, busy = 1, idle = 0.5, transfer = 0.5,
    cpu = NA_real_, alloc = NA_real_
  ))
})

test_that("anything but a sound profile is refused", {
  expect_error(prof_workers(1), class = "proftree_error_argument")
  x <- profile_with_workers("f", "g")
  x$samples$process[[2L]] <- 9L
  expect_error(prof_workers(x), class = "proftree_error_malformed")
})
