#' Native frames
#'
#' With `native = TRUE`, [prof_tree()] also records the C, C++ and Fortran
#' functions that R's thread is in. They appear under the R call that entered
#' them, marked with their library, in every table, picture and export;
#' `update(x, native = FALSE)` hides them. It needs no set-up, on the platforms
#' where [proftree's own sampler][proftree-sampler] runs. Elsewhere it is an
#' error before the code runs.
#'
#' @section Names:
#' Names come from each library's symbol table, or from its debug package if
#' that is installed, and C++ names are demangled. A function that the compiler
#' inlined is part of its caller. Functions that a stripped library does not
#' name are one node with the library's name, as are all functions of a library
#' whose file was deleted or rebuilt during the run. Debian and Ubuntu strip R
#' itself, so most of R's internals are `libR.so` there.
#'
#' The interpreter's own frames are left out, and their time is the R function's
#' `self`.
#'
#' @section Limits:
#' * Only R's thread is sampled. CPU time in other threads is `thread.cpu` in
#'   [prof_info()].
#' * Compiled R code leaves no frame for [.Call()]. So when native code calls
#'   back into R, its frames go under the R function that other samples show
#'   calling it, or else the outermost one that makes a foreign call to that
#'   library. If there is none, those frames are left out.
#' * A sample has only its innermost native frame if that is in the dynamic
#'   loader, in the C++ exception unwinder, or in assembly with no unwind table,
#'   such as some BLAS kernels.
#'
#' @examples
#' if (prof_info(prof_tree(NULL, times = 1))$sampler == "proftree") {
#'   m <- matrix(runif(250000), 500)
#'   print(prof_tree(solve(m), native = TRUE, target.time = 0.2))
#' }
#' @name proftree-native
NULL

stop_no_native <- function() {
  stop_proftree("unsupported", paste(
    "`native = TRUE` needs proftree's own sampler,",
    "which runs on x86-64 Linux with glibc and a readable /proc."
  ))
}

foreign_calls <- c(
  ".Call", ".External", ".External2", ".C", ".Fortran", ".Call.graphics",
  ".External.graphics"
)

# For src/core_weave.h: a name for each library, which of them is `own`, and
# what the R function with each of `names`, as seen from `env`, calls.
describe_native <- function(names, paths, env) {
  paths[paths == ""] <- Sys.readlink("/proc/self/exe")
  # A package's library is in its `libs` folder, or in `src` under development.
  packages <- tools::file_path_sans_ext(basename(paths))
  packages <- vapply(packages, loaded_package, "", USE.NAMES = FALSE)
  plain <- sub("^[[:alnum:].]+:::?", "", as_text(names))
  calls <- integer(length(names))
  for (library in which(!is.na(packages))) {
    package <- asNamespace(packages[[library]])
    calls[makes_foreign_call(plain, package)] <- library
  }
  while (!identical(env, emptyenv()) && !isNamespace(env)) {
    calls[makes_foreign_call(plain, env)] <- -1L
    env <- if (identical(env, globalenv())) emptyenv() else parent.env(env)
  }
  calls[plain %in% foreign_calls] <- -2L
  calls[startsWith(plain, marker_prefix)] <- -3L
  list(
    libraries = basename(paths), calls = calls,
    own = match("proftree", packages, nomatch = -1L)
  )
}

# data.table's library is data_table.so.
loaded_package <- function(library) {
  intersect(c(library, chartr("_", ".", library)), loadedNamespaces())[1L]
}

makes_foreign_call <- function(names, env) {
  is_defined <- names %in% names(env)
  is_defined[is_defined] <- vapply(names[is_defined], function(name) {
    value <- .Call(C_settled_value, env, name)
    is.function(value) && any(all.names(body(value)) %in% foreign_calls)
  }, NA)
  is_defined
}

# The store keeps a native function's library in its name.
split_native_names <- function(x) {
  name <- x$functions$name
  is_native <- grepl("\x1f", name, fixed = TRUE)
  x$functions$name[is_native] <- sub("\x1f.*", "", name[is_native])
  x$functions$library[is_native] <- sub(".*\x1f", "", name[is_native])
  x
}
