// Shares out the measured CPU time among the samples.
#ifndef PROFTREE_CORE_WEIGH_H
#define PROFTREE_CORE_WEIGH_H

#include "core_recording.h"

// On entry each row's `cpu` is what the thread used since the row before. On
// return it is the part of the row's duration that its own stack spent on the
// processor; the sums of `cpu` and of `duration` are the same. Only rows of
// `group` are touched.
void share_cpu(sample_row *rows, size_t count, int32_t group);

#endif
