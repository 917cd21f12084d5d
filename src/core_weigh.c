// The CPU time that a thread used before a sample found it waiting was used by
// something else. So it is pooled, and goes to samples that found the thread
// running and have off-processor time to exchange for it. If some is left, the
// samples have found R running too seldom, so within their margin of error the
// waits begin later. The rest is the cost of waiting, and stays with the waits.
#include "core_weigh.h"

#include <math.h>

static double take(double *pool, double room) {
  const double taken = *pool < room ? *pool : room;
  *pool -= taken;
  return taken;
}

static bool is_start_of_wait(const sample_row *row, int32_t group) {
  return row[0].is_waiting && !row[-1].is_waiting && row[-1].duration > 0 &&
         row[0].group == group && row[-1].group == group;
}

static void delay_waits(sample_row *rows, size_t count, int32_t group,
                        double *pool) {
  double starts = 0;
  for (size_t i = 1; i < count; i++) {
    starts += is_start_of_wait(&rows[i], group);
  }
  // The error of a count is about its square root.
  const double share = starts < 16 ? 0.5 : 2 / sqrt(starts);
  for (size_t i = 1; i < count; i++) {
    if (is_start_of_wait(&rows[i], group)) {
      const double even = *pool / starts--;
      const double delay = take(pool, fmin(even, rows[i].duration * share));
      rows[i].duration -= delay;
      rows[i - 1].time += delay;
      rows[i - 1].duration += delay;
      rows[i - 1].cpu += delay;
    }
  }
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
  delay_waits(rows, count, group, &pool);
  const double kept = pool < before_waits ? pool / before_waits : 1;
  for (sample_row *row = rows; row < rows + count; row++) {
    if (row->group == group && row->is_waiting) {
      double own = row->cpu * kept;
      row->cpu = take(&own, row->duration);
    }
  }
}
