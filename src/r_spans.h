// Entry points for samples in time order.
#ifndef PROFTREE_R_SPANS_H
#define PROFTREE_R_SPANS_H

#include "core_spans.h"
#include "r_common.h"

// `samples` is from timeline() in R/spans.R, with at most so many `lanes`.
span_source as_span_source(SEXP parents, SEXP samples, int32_t lanes);

#endif
