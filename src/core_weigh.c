// The CPU time that a thread used before a sample found it waiting was used by
// something else. So it is pooled, and goes to samples that found the thread
// running and have off-processor time to exchange for it. Only what none of
// them can take stays with the waits.
#include "core_weigh.h"

static double take(double *pool, double room) {
  const double taken = *pool < room ? *pool : room;
  *pool -= taken;
  return taken;
}

void share_cpu(sample_row *rows, size_t count, int32_t group) {
  double pool = 0;
  double before_waits = 0;
  for (sample_row *row = rows; row < rows + count; row++) {
    if (row->group != group) {
      continue;
    }
    pool += row->cpu;
    if (row->is_waiting) {
      before_waits += row->cpu;
    } else {
      row->cpu = take(&pool, row->duration);
    }
  }
  for (size_t i = count; i-- > 0;) {
    if (rows[i].group == group && !rows[i].is_waiting) {
      rows[i].cpu += take(&pool, rows[i].duration - rows[i].cpu);
    }
  }
  const double kept = pool < before_waits ? pool / before_waits : 1;
  for (sample_row *row = rows; row < rows + count; row++) {
    if (row->group == group && row->is_waiting) {
      double own = row->cpu * kept;
      row->cpu = take(&own, row->duration);
    }
  }
}
