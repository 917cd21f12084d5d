# Native frames against known costs, and against `perf record` on the same runs.
library(proftree, warn.conflicts = FALSE)
source(system.file("benchmarks", "common.R", package = "proftree"))
source(system.file("workloads", "build.R", package = "proftree"))

dyn.load(build_workload("native.c"))
known <- prof_functions(
  prof_tree(.Call("ten_parts", 1e5), native = TRUE, target.time = 4)
)
truth <- c(one_part = 10, three_parts = 30, six_parts = 60)
print_rows(list(c(
  "error, in points" = "",
  as.list(100 * known$self[match(names(truth), known$name)] / sum(known$self) -
            truth)
)))

set.seed(1L)
dense <- matrix(stats::runif(1e6), 1000L)
sparse <- Matrix::rsparsematrix(3000L, 3000L, 0.002)
sparse <- Matrix::crossprod(sparse) + Matrix::Diagonal(3000L)
table <- data.table::data.table(a = sample(2e6), b = stats::runif(2e6))
data.table::setDTthreads(1L)
jobs <- list(
  Matrix = function() Matrix::solve(sparse * stats::runif(1L), rep(1, 3000L)),
  data.table = function() data.table::frank(table, b, a),
  lme4 = function() {
    lme4::lmer(y ~ service + (1 | s) + (1 | d), lme4::InstEval[1:20000, ])
  },
  BLAS = function() dense %*% dense
)

# Percentages by function, with all that a library does not name as one.
shares <- function(name, amount) {
  name <- sub("(?<=.)[.@](isra|constprop|part|cold|@|GLIBC).*", "", name,
              perl = TRUE)
  # Aliases of one function, and a library that perf knows by its real file.
  name <- sub("^libopenblas.*", "libopenblas", sub("memmove", "memcpy", name))
  by_name <- tapply(amount, sub("\\(.*", "", name), sum)
  sort(100 * by_name / sum(by_name), decreasing = TRUE)
}

perf_shares <- function(data) {
  report <- system2("perf", c(
    "report", "-i", data, "--stdio", "-q", "--sort dso,sym", "-t '|'", "-n"
  ), stdout = TRUE, stderr = FALSE)
  fields <- strsplit(grep("|", report, fixed = TRUE, value = TRUE), " *\\| *")
  field <- function(i) vapply(fields, `[[`, "", i)
  symbol <- trimws(sub("^\\[.\\] ", "", field(4L)))
  name <- ifelse(grepl("^0x|@plt", symbol), field(3L), symbol)
  is_unwinder <- startsWith(field(3L), "libgcc")
  shares(name[!is_unwinder], as.numeric(field(2L))[!is_unwinder])
}

for (name in names(jobs)) {
  job <- jobs[[name]]
  job()
  data <- tempfile()
  perf <- processx::process$new("perf", c(
    "record", "-e", "cpu-clock:u", "-F", "2000", "--no-inherit",
    "-t", Sys.getpid(), "-o", data
  ))
  Sys.sleep(1)
  x <- prof_tree(job(), native = TRUE, target.time = 4, gc = FALSE)
  perf$interrupt()
  perf$wait()
  # perf has no `<GC>`, and counts the interpreter, which proftree leaves out.
  tree <- as.data.frame(x)
  owner <- ifelse(tree$name == "<GC>", tree$parent, tree$id)
  label <- ifelse(tree$native[owner], tree$name[owner], "libR.so")
  ours <- shares(label, tree$self)
  theirs <- utils::head(perf_shares(data), 5L)
  cat("\n", name, ": ", sum(names(theirs) %in% names(ours)[1:5]),
      " of perf's top five are in ours\n", sep = "")
  print_rows(lapply(names(theirs), function(name) {
    list(
      name = strtrim(name, 50L), perf = theirs[[name]],
      proftree = unname(ours[name])
    )
  }))
}
