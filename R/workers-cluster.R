# The engine for parallel's clusters.
#
# A node's socket is a plain queue: a reply that nobody reads is taken for the
# answer to the next call. After an error, or with a future still running, it
# may hold replies that are not ours, and the node may be busy for hours. So a
# visit starts with a knock, which a node answers only if no other message is
# behind it. If no answer comes we send one that needs no reply, which takes
# the knock back, and the socket is as we found it.

our_tag <- "proftree"

# An answer that set out just before the knock was taken back has this long.
knock_seconds <- 0.5

# `keeps_replies` is for an engine that will come back for its own.
cluster_engine <- function(cluster, keeps_replies = FALSE) {
  nodes <- unclass(cluster)
  names(nodes) <- sprintf("worker %d", seq_along(nodes))
  nodes <- nodes[!duplicated(nodes)]
  recorder <- session$recorder
  has_socket <- vapply(nodes, function(node) {
    inherits(node, c("SOCKnode", "SOCK0node"))
  }, NA)
  function(request, is_last) {
    replies <- if (all(has_socket)) {
      # Nobody will come back for the replies to a call that failed.
      is_abandoned <- !keeps_replies && recorder$status != "complete"
      visit_sockets(nodes, request, is_last, is_abandoned)
    } else {
      ask_and_time(function(request) lapply(nodes, ask_node, request), request)
    }
    Map(c, replies, name = names(replies))
  }
}

# For nodes of other kinds, such as MPI's, there is only the blocking call.
ask_node <- function(node, request) {
  sent <- now()
  tryCatch(
    c(sent = sent, parallel::clusterCall(
      structure(list(node), class = "cluster"), eval, request
    )[[1L]]),
    error = function(e) list(problem = lost_problem)
  )
}

# A link's `state` goes from "knocked" to "free", and to "asked" while a reply
# is due. It may instead end as "called off", "late" or "lost".
visit_sockets <- function(nodes, request, is_last, is_abandoned) {
  links <- lapply(nodes, function(node) {
    list2env(list(con = node$con, state = "new"), parent = emptyenv())
  })
  # Even a node that we cannot wait for must stop its sampler in the end.
  late_request <- if (is_last) request
  on.exit(leave_links(links, late_request, is_abandoned))
  for (link in links) {
    post(link, knock_request(), "knocked")
  }
  await_answers(links, worker_patience)
  call_off(links, late_request)
  ask_and_time(function(request) ask_links(links, request), request)
}

in_state <- function(links, states) {
  Filter(function(link) link$state %in% states, links)
}

# Runs `code`, unless it turns out that the node is gone.
with_link <- function(link, code) {
  tryCatch(
    # R reuses the number of a connection that was closed.
    if (identical(
      attr(getConnection(link$con), "conn_id"), attr(link$con, "conn_id")
    )) {
      suppressWarnings(code)
    } else {
      link$state <- "lost"
    },
    error = function(e) link$state <- "lost"
  )
}

post <- function(link, request, state) {
  message <- list(type = "EXEC", data = list(
    fun = eval, args = list(request), return = TRUE, tag = our_tag
  ))
  bytes <- serialize(message, NULL)
  with_link(link, {
    link$sent <- now()
    writeBin(bytes, link$con)
    link$state <- state
  })
}

# A node's work loop drops a call that is interrupted, and sends no reply.
skip_reply <- quote(
  signalCondition(structure(list(), class = c("interrupt", "condition")))
)

without_reply <- function(request) {
  sealed(call("{", request, skip_reply))
}

parent_socket <- quote(dynGet("master", NULL)$con)

knock_request <- function() {
  sealed(bquote(
    if (socketSelect(list(.(parent_socket)), timeout = 0)) .(skip_reply)
  ))
}

await_answers <- function(links, seconds) {
  deadline <- now() + seconds
  repeat {
    links <- in_state(links, c("knocked", "called off"))
    left <- deadline - now()
    if (length(links) == 0L || left <= 0) {
      break
    }
    is_ready <- socketSelect(lapply(links, `[[`, "con"), timeout = left)
    lapply(links[is_ready], read_answer)
  }
}

read_answer <- function(link) {
  with_link(link, {
    reply <- unserialize(link$con)
    if (!identical(reply$tag, our_tag)) {
      link$held <- c(link$held, list(reply))
    } else {
      link$state <- if (link$state == "knocked") "free" else "late"
    }
  })
}

call_off <- function(links, request) {
  links <- in_state(links, "knocked")
  lapply(links, post, without_reply(request), "called off")
  await_answers(links, knock_seconds)
}

ask_links <- function(links, request) {
  lapply(in_state(links, "free"), post, request, "asked")
  lapply(links, function(link) {
    reply <- if (link$state == "asked") read_reply(link)
    switch(link$state,
      free = c(reply, sent = link$sent),
      lost = list(problem = lost_problem),
      list(problem = busy_problem)
    )
  })
}

read_reply <- function(link) {
  with_link(link, {
    reply <- unserialize(link$con)$value
    link$state <- "free"
    reply
  })
}

# Leaves no reply of ours in any socket, even after an interrupt, and has the
# nodes send again the replies that we read on the way to ours.
leave_links <- function(links, request, is_abandoned) {
  call_off(links, request)
  lapply(in_state(links, "asked"), read_reply)
  # A node whose reply could not be read may still be able to read ours.
  for (link in links) {
    held <- Filter(function(reply) {
      # A future's progress is of no use once its result may have overtaken it.
      if (inherits(reply$value, "condition")) {
        link$state != "called off"
      } else {
        !is_abandoned || inherits(reply$value, "FutureResult")
      }
    }, link$held)
    if (length(held) > 0L || !is.null(request)) {
      bytes <- as.raw(unlist(lapply(held, serialize, NULL)))
      echo <- call("writeBin", bytes, parent_socket)
      post(link, without_reply(call("{", request, echo)), "left")
    }
  }
}
