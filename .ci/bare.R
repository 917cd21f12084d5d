# Uses every feature that needs no suggested package, where none is installed.
library(proftree, warn.conflicts = FALSE)
packages <- installed.packages()
added <- rownames(packages)[is.na(packages[, "Priority"])]
stopifnot(setequal(setdiff(added, "translations"), c("cli", "proftree")))
setwd(tempdir())
pdf(NULL)

writeLines(c(
  "fit <- function(times) {",
  "  for (i in seq_len(times)) glm(am ~ wt, binomial, mtcars)",
  "}",
  "fit(100)"
), "job.R")
scripted <- prof_script("job.R")
stopifnot(nrow(prof_lines(scripted)) > 0L)
prof_source(scripted)

x <- prof_tree(fit(20), target.time = 0.3, file = "job.out")
stopifnot(any(grepl("glm", format(x))), "glm.fit" %in% as.data.frame(x)$name)
stopifnot("glm.fit" %in% prof_functions(prof_read("job.out"))$name)
stopifnot(nrow(summary_rprof("job.out")$by.total) > 0L)
for (view in list(x, prof_invert(x), prof_focus(x, "glm"), c(x, x))) {
  print(summary(view))
  stopifnot(nrow(prof_calls(view)) > 0L, nrow(prof_samples(view)) > 0L)
}
for (type in c("icicle", "flame", "time", "memory")) plot(x, type)
formats <- c(
  "html", "rprof", "folded", "speedscope", "chrome", "pprof", "callgrind", "dot"
)
for (format in formats) {
  prof_write(x, format, format)
  stopifnot(file.size(format) > 0)
}

comparison <- prof_compare(fit(4), fit(2), target.time = 0.5)
print(comparison)
plot(comparison)
prof_write(comparison, "comparison.html")

forked <- prof_tree(parallel::mclapply(c(50, 50), fit, mc.cores = 2), times = 1)
stopifnot("<workers>" %in% as.data.frame(forked)$name)

refusal <- tryCatch(prof_view(x), error = identity)
stopifnot(inherits(refusal, "proftree_error_missing_package"))

for (page in tools::Rd_db("proftree")) {
  example <- tempfile(fileext = ".R")
  tools::Rd2ex(page, example, commentDonttest = FALSE)
  if (file.exists(example)) source(example, new.env(), echo = TRUE)
}
