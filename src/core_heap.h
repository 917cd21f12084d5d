// R's heap levels, and what two readings of them show.
#ifndef PROFTREE_CORE_HEAP_H
#define PROFTREE_CORE_HEAP_H

// Bytes in use at one instant, garbage included, and the duplications since the
// last reading.
typedef struct {
  double small;
  double large;
  double nodes;
  double dups;
} heap_levels;

// Lower bounds: what came and went between the readings leaves no trace.
typedef struct {
  double alloc;
  double release;
  double cons;
} heap_change;

static inline double rise(double from, double to) {
  return to > from ? to - from : 0;
}

static inline heap_change heap_change_between(heap_levels before,
                                              heap_levels after) {
  return (heap_change){
      rise(before.small, after.small) + rise(before.large, after.large),
      rise(after.small, before.small) + rise(after.large, before.large),
      rise(before.nodes, after.nodes)};
}

#endif
