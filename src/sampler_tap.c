#define _GNU_SOURCE
#include "sampler.h"

#ifdef HAVE_SAMPLER

#include <fcntl.h>
#include <stdio_ext.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "sampler_system.h"
#include "sampler_tap.h"

// The bits of glibc's FILE that __fwritable() and __flbf() report, checked in
// tap_attach().
enum { STREAM_REFUSES_WRITES = 0x8, STREAM_FLUSHES_LINES = 0x200 };

bool tap_open(tap *self) {
  int ends[2];
  // A full pipe must lose a record rather than stop R.
  if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0) {
    return false;
  }
  *self = (tap){.is_open = true,
                .reader = ends[0],
                .writer = ends[1],
                .opener = getpid()};
  return fstat(self->reader, &self->pipe) == 0;
}

// glibc links each new stream to the one opened before it.
static FILE *newest_stream(void) {
  FILE *probe = fopen("/dev/null", "re");
  FILE *newest = probe == NULL ? NULL : probe->_chain;
  if (probe != NULL) {
    (void)fclose(probe);
  }
  return newest;
}

static FILE *find_stream(int descriptor) {
  FILE *stream = newest_stream();
  while (stream != NULL && stream->_fileno != descriptor) {
    stream = stream->_chain;
  }
  return stream;
}

uintptr_t sampler_stream_positions(void) {
  uintptr_t sum = 0;
  for (FILE *stream = newest_stream(); stream != NULL;
       stream = stream->_chain) {
    if (stream->_fileno > STDERR_FILENO && __fwritable(stream)) {
      sum += (uintptr_t)stream + __fpending(stream);
    }
  }
  return sum;
}

static bool can_set_modes(const tap *self) {
  tap_set_mode(self, TAP_BATCHES);
  const bool was_batching = __flbf(self->stream) == 0;
  tap_set_mode(self, TAP_MUTED);
  const bool was_muted = __fwritable(self->stream) == 0;
  tap_set_mode(self, TAP_LINES);
  return was_batching && was_muted && __fwritable(self->stream) != 0;
}

bool tap_attach(tap *self) {
  const int theirs = find_descriptor(&self->pipe, self->reader, self->writer);
  if (theirs < 0) {
    return false;
  }
  (void)close(self->writer);
  self->writer = theirs;
  self->is_attached = true;
  self->stream = find_stream(theirs);
  if (fcntl(theirs, F_SETFD, FD_CLOEXEC) != 0 ||
      fcntl(theirs, F_SETFL, O_NONBLOCK) != 0) {
    return false;
  }
  return self->stream == NULL ||
         (setvbuf(self->stream, NULL, _IOLBF, 0) == 0 &&
          fflush(self->stream) == 0 && can_set_modes(self));
}

bool tap_is_held(const tap *self) {
  return self->is_attached && is_descriptor_for(self->writer, &self->pipe);
}

size_t tap_read(const tap *self, char *buffer, size_t size) {
  const ssize_t got = read(self->reader, buffer, size);
  return got > 0 ? (size_t)got : 0;
}

static FILE *held_stream(const tap *self) {
  return self->stream != NULL && tap_is_held(self) ? self->stream : NULL;
}

void tap_set_mode(const tap *self, tap_mode mode) {
  FILE *stream = held_stream(self);
  if (stream == NULL) {
    return;
  }
  stream->_flags &= ~(STREAM_REFUSES_WRITES | STREAM_FLUSHES_LINES);
  stream->_flags |= (mode == TAP_MUTED ? STREAM_REFUSES_WRITES : 0) |
                    (mode == TAP_BATCHES ? 0 : STREAM_FLUSHES_LINES);
  // putc() looks at the flags only when it has no room.
  if (stream->_IO_write_ptr != NULL) {
    stream->_IO_write_end =
        mode == TAP_BATCHES ? stream->_IO_buf_end : stream->_IO_write_ptr;
  }
}

// Taken text is zeroed, since a signal cannot tell when glibc starts over.
size_t tap_take_buffered(const tap *self, char *buffer, size_t size) {
  const FILE *stream = held_stream(self);
  if (stream == NULL || stream->_IO_write_ptr <= stream->_IO_write_base) {
    return 0;
  }
  char *const end = stream->_IO_write_ptr;
  char *start = stream->_IO_write_base;
  char *const last_taken = memrchr(start, 0, (size_t)(end - start));
  start = last_taken == NULL ? start : last_taken + 1;
  const size_t taken =
      (size_t)(end - start) < size ? (size_t)(end - start) : size;
  memcpy(buffer, start, taken);
  memset(start, 0, taken);
  return taken;
}

bool tap_renew(tap *self) {
  tap fresh = {0};
  if (!tap_is_held(self) || !tap_open(&fresh)) {
    return false;
  }
  const bool is_moved = dup3(fresh.writer, self->writer, O_CLOEXEC) >= 0;
  (void)close(fresh.writer);
  (void)close(is_moved ? self->reader : fresh.reader);
  if (is_moved) {
    self->reader = fresh.reader;
    self->pipe = fresh.pipe;
    self->opener = fresh.opener;
  }
  return is_moved;
}

bool tap_signal_writes(const tap *self, int signal) {
  const struct f_owner_ex owner = {F_OWNER_TID, (pid_t)syscall(SYS_gettid)};
  return fcntl(self->reader, F_SETOWN_EX, &owner) == 0 &&
         fcntl(self->reader, F_SETSIG, signal) == 0 &&
         fcntl(self->reader, F_SETFL, O_NONBLOCK | O_ASYNC) == 0;
}

void tap_close(tap *self) {
  if (self->is_open) {
    // A child may keep the pipe alive, and its exit would then signal us.
    if (self->opener == getpid()) {
      (void)fcntl(self->reader, F_SETFL, O_NONBLOCK);
    }
    (void)close(self->reader);
    if (!self->is_attached) {
      (void)close(self->writer);
    }
  }
  *self = (tap){0};
}

#endif
