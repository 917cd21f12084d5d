# Every condition has the class `proftree_<kind>_<class>`, then
# `proftree_<kind>`. `template` is for sprintf(), and users' text reaches it
# only through `...`.

stop_proftree <- function(class, template, ...) {
  stop(errorCondition(
    sprintf(template, ...),
    class = c(paste0("proftree_error_", class), "proftree_error"),
    call = entry_call()
  ))
}

warn_proftree <- function(class, template, ...) {
  warning(warningCondition(
    sprintf(template, ...),
    class = c(paste0("proftree_warning_", class), "proftree_warning"),
    call = entry_call()
  ))
}

inform_proftree <- function(class, template, ...) {
  condition <- simpleMessage(paste0(sprintf(template, ...), "\n"))
  class(condition) <- c(
    paste0("proftree_message_", class), "proftree_message", class(condition)
  )
  message(condition)
}

# The user's innermost call to one of our exported functions or methods.
entry_call <- function() {
  package <- topenv(environment(entry_call))
  methods <- getNamespaceInfo(package, "S3methods")[, 3L]
  entries <- mget(c(getNamespaceExports(package), unlist(methods)), package)
  parents <- sys.parents()
  for (frame in rev(seq_len(sys.nframe() - 1L))) {
    called <- sys.function(frame)
    is_from_us <- parents[[frame]] > 0L &&
      identical(environment(sys.function(parents[[frame]])), package)
    if (!is_from_us && identical(environment(called), package) &&
          any(vapply(entries, identical, NA, called))) {
      return(sys.call(frame))
    }
  }
  NULL
}

# Users' text, in quotes, with nothing left in it that can drive a terminal.
quote_text <- function(text) {
  display_text(encodeString(text, quote = "\""))
}

format_count <- function(count) {
  formatC(count, format = "f", digits = 0L, big.mark = ",", decimal.mark = ".")
}

# C calls this for a status code of the core.
stop_status <- function(status, limit) {
  limit <- format_count(limit)
  switch(status,
    no_memory = stop_proftree("memory", "There is not enough memory."),
    not_a_log = stop_proftree(
      "not_a_log",
      "This is not an Rprof log: it does not start with `sample.interval=`."
    ),
    empty = stop_proftree(
      "not_a_log", "It is empty. R may write nothing until Rprof(NULL)."
    ),
    utf16 = stop_proftree(
      "not_a_log",
      "This is not an Rprof log as R writes it: it is UTF-16. Save it as UTF-8."
    ),
    cr_endings = stop_proftree(
      "not_a_log", "The log's lines end in CR alone. Save it with LF or CRLF."
    ),
    line_too_long = stop_proftree(
      "limit", "A line is longer than the limit of %s bytes.", limit
    ),
    too_deep = stop_proftree(
      "limit", "A stack is deeper than the limit of %s frames.", limit
    ),
    too_many_names = stop_proftree(
      "limit", "There are more than %s different names, the limit.", limit
    ),
    stop_malformed()
  )
}

stop_malformed <- function() {
  stop_proftree(
    "malformed",
    "The profile is damaged: its tables do not fit together. Was it edited?"
  )
}
