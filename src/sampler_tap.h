// A pipe that R writes one of its logs into, and that we read at once.
#ifndef PROFTREE_SAMPLER_TAP_H
#define PROFTREE_SAMPLER_TAP_H

#include <stdio.h>
#include <sys/stat.h>

#include "core_base.h"

typedef struct {
  bool is_open;
  int reader;
  int writer;       // ours until R has opened its own, then R's; or -1
  bool is_attached; // whether `writer` is R's
  FILE *stream;     // R's, if it writes through stdio
  struct stat pipe;
  pid_t opener;
} tap;

typedef enum {
  TAP_LINES,   // each line reaches the pipe as it is written
  TAP_BATCHES, // text stays in the stream's buffer until that is full
  TAP_MUTED    // R's writes fail at once, and cost almost nothing
} tap_mode;

bool tap_open(tap *self);

// Finds R's end, and leaves it in TAP_LINES.
bool tap_attach(tap *self);

// A signal handler may call the next four.

// Whether R has kept its end, and so whether `stream` may be touched.
bool tap_is_held(const tap *self);

size_t tap_read(const tap *self, char *buffer, size_t size);

void tap_set_mode(const tap *self, tap_mode mode);

// Copies the text in the stream's buffer that was not taken before. It is still
// there during the signal that its write raises.
size_t tap_take_buffered(const tap *self, char *buffer, size_t size);

// In a new child: leaves the parent's pipe and puts a new one under R's end.
bool tap_renew(tap *self);

// Has each write to the pipe send the calling thread this signal.
bool tap_signal_writes(const tap *self, int signal);

void tap_close(tap *self);

#endif
