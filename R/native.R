stop_no_native <- function() {
  stop_proftree("unsupported", paste(
    "`native = TRUE` needs proftree's own sampler,",
    "which runs on x86-64 Linux with glibc and a readable /proc."
  ))
}
