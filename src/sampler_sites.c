#include "sampler.h"

#ifdef HAVE_SAMPLER

#include "core_hash.h"
#include "sampler_journal.h"
#include "sampler_sites.h"

enum {
  KINDS = 1024,
  // Several lines of one function may make vectors of one size.
  SITES_PER_KIND = 6,
  SUMS = 128,
  // Each sum becomes a row, so they are held for up to this many samples.
  LONGEST_HOLD = 32
};

typedef struct {
  uint64_t kind;
  size_t learned;
  size_t charged;
  site latest[SITES_PER_KIND];
} known_kind;

typedef struct {
  site where;
  double bytes;
} site_sum;

static known_kind kinds[KINDS];

static struct {
  uint64_t generation; // part of each kind, so that forgetting clears nothing
  site_sum sums[SUMS];
  size_t sum_count;
  int32_t run;
  size_t samples;
  size_t due; // the sample to report at
} sites;

void sites_forget(void) {
  sites.generation++;
  sites.sum_count = sites.samples = sites.due = 0;
}

uint64_t allocation_kind(span functions, uint64_t bytes) {
  // Sizes that agree in their three leading bits are alike.
  uint64_t dropped = 0;
  for (; bytes >= 8; bytes /= 2) {
    dropped++;
  }
  return hash_text(functions, sites.generation << 16 | dropped << 3 | bytes);
}

void sites_learn(uint64_t kind, site where) {
  known_kind *known = &kinds[kind % KINDS];
  if (known->kind != kind) {
    *known = (known_kind){.kind = kind};
  }
  known->latest[known->learned++ % SITES_PER_KIND] = where;
}

static site_sum *sum_for(site where) {
  for (size_t i = 0; i < sites.sum_count; i++) {
    if (memcmp(&sites.sums[i].where, &where, sizeof where) == 0) {
      return &sites.sums[i];
    }
  }
  if (sites.sum_count == SUMS) {
    return NULL;
  }
  sites.sums[sites.sum_count] = (site_sum){where, 0};
  return &sites.sums[sites.sum_count++];
}

bool sites_charge(uint64_t kind, double bytes) {
  known_kind *known = &kinds[kind % KINDS];
  if (known->kind != kind || known->learned == 0) {
    return false;
  }
  const size_t count =
      known->learned < SITES_PER_KIND ? known->learned : SITES_PER_KIND;
  site_sum *sum = sum_for(known->latest[known->charged++ % count]);
  if (sum != NULL) {
    sum->bytes += bytes;
  }
  return sum != NULL;
}

void sites_report(event_kind kind, const reading *now) {
  sites.samples += kind == EVENT_SAMPLE;
  if (sites.samples >= sites.due || now->run != sites.run ||
      kind == EVENT_END || sites.sum_count > SUMS / 2) {
    for (size_t i = 0; i < sites.sum_count; i++) {
      const reading sum = {.wall = now->wall,
                           .levels = now->levels,
                           .bytes = sites.sums[i].bytes,
                           .text = sites.sums[i].where.text,
                           .native = sites.sums[i].where.native,
                           .run = sites.run,
                           .flags = now->flags & READING_NO_LEVELS};
      journal_add_reading(EVENT_SITE_SUM, &sum);
    }
    // A forked worker ends unannounced, so little of its time is ever held.
    const size_t hold = sites.samples / LONGEST_HOLD;
    sites.due = sites.samples + (hold < LONGEST_HOLD ? hold : LONGEST_HOLD);
    sites.sum_count = 0;
    sites.run = now->run;
  }
}

void sites_hurry(void) {
  sites.due = 0;
}

#endif
