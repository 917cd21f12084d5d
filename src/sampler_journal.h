// Writes the journal. Any thread or handler may append: nothing here locks, and
// after journal_open() nothing allocates.
#ifndef PROFTREE_SAMPLER_JOURNAL_H
#define PROFTREE_SAMPLER_JOURNAL_H

#include <stdatomic.h>

#include "core_journal.h"

// What a process and its forked children all see.
typedef struct {
  atomic_size_t used;
  atomic_uint processes;
  atomic_int run;
  atomic_bool is_over;
} journal_head;

extern journal_head *journal;

bool journal_open(bool backs_off_early);
void journal_close(void);

// Makes the caller, a new child, a process of its own in the journal.
void journal_enter_child(void);

void journal_add(event_kind kind, span payload);
void journal_add_reading(event_kind kind, const reading *what);

// These two are for R's thread only.
void journal_add_files(span lines);
int32_t journal_add_stack(event_kind kind, span text);

// For the clock thread: takes the page faults that R's would soon meet.
void journal_prepare(void);

// How many times the interval has doubled to keep the journal small.
unsigned journal_back_off(void);

span journal_events(void);

#endif
