# The engine for future, whose plans hand their work to one of the others.

future_engine <- function() {
  plan <- future::plan()
  if (inherits(plan, c("mirai_cluster", "mirai_multisession"))) {
    return(mirai_engine())
  }
  cluster <- future_cluster()
  visit <- if (!is.null(cluster)) cluster_engine(cluster, keeps_replies = TRUE)
  if (inherits(plan, "sequential")) {
    inform_proftree("workers", paste(
      "The plan is sequential, so futures have no workers.",
      "To profile some, call future::plan() before profiling starts."
    ))
  }
  function(request, is_last) {
    replies <- if (is.null(visit)) no_workers() else visit(request, is_last)
    attr(replies, "problem") <- if (is_last) plan_problem(plan, cluster)
    replies
  }
}

# The cluster behind the plan, if it has one.
future_cluster <- function() {
  if (!inherits(future::plan(), "cluster")) {
    return(NULL)
  }
  restore_seed <- hold_seed()
  on.exit(restore_seed())
  holder <- if (utils::packageVersion("future") >= "1.40.0") {
    future::plan("backend")
  } else {
    future::plan()(NULL, lazy = TRUE)
  }
  if (is_cluster(holder[["workers"]])) holder[["workers"]]
}

plan_problem <- function(first_plan, cluster) {
  plan <- future::plan()
  # Setting an equal plan again keeps the workers.
  is_kept <- !is.null(cluster) && identical(future_cluster(), cluster)
  if (is_kept || inherits(plan, c("sequential", "multicore"))) {
    NULL
  } else if (!identical(plan, first_plan)) {
    "The profiled code changed the plan. Call plan() before profiling starts."
  } else if (is.null(cluster)) {
    kind <- quote_text(class(plan)[[1L]])
    sprintf("Those of a %s plan cannot be reached.", kind)
  }
}
