# processx takes over SIGCHLD. Unless it passes the signal on, parallel never
# learns that its forks ended, and waits ten seconds for them when R exits.
withr::local_envvar(
  PROCESSX_NOTIFY_OLD_SIGCHLD = "true", .local_envir = teardown_env()
)
