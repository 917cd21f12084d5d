// Reads the journal one process at a time, since each numbers its own source
// files and stacks.
#include "core_profile.h"
#include "core_syntax.h"
#include "core_timeline.h"
#include "core_tokenizer.h"

typedef struct {
  event_header header;
  span payload;
} event;

// Steps `rest` past its next finished event.
static bool take_event(span *rest, event *next) {
  while (rest->size >= sizeof next->header) {
    memcpy(&next->header, rest->data, sizeof next->header);
    const size_t bytes = event_bytes(next->header.size);
    if (bytes > rest->size) {
      break;
    }
    next->payload = (span){rest->data + sizeof next->header, next->header.size};
    *rest = span_after(*rest, bytes);
    if (next->header.kind != EVENT_UNFINISHED) {
      return true;
    }
  }
  return false;
}

typedef VECTOR(const char *) event_list;

typedef struct {
  timeline timeline;
  tokenizer tokenizer;
  id_vector texts;     // the stack for each text of the process in hand
  id_vector libraries; // likewise
  int32_t marker;
  VECTOR(event_list) processes;
} replay;

static bool sort_by_process(replay *self, span journal) {
  event next;
  while (take_event(&journal, &next)) {
    while (self->processes.size <= next.header.process) {
      if (!VECTOR_PUSH(self->processes, (event_list){0})) {
        return false;
      }
    }
    if (!VECTOR_PUSH(self->processes.at[next.header.process],
                     next.payload.data - sizeof next.header)) {
      return false;
    }
  }
  return true;
}

static void define_files(tokenizer *into, span lines) {
  int32_t number = 0;
  while (take_file_number(&lines, &number)) {
    // A path may hold line breaks, so it ends only before the next definition.
    size_t size = 0;
    for (; size < lines.size; size++) {
      span rest = span_after(lines, size + 1);
      int32_t ignored = 0;
      if (lines.data[size] == '\n' &&
          (rest.size == 0 || take_file_number(&rest, &ignored))) {
        break;
      }
    }
    tokenizer_define_file(into, number, (span){lines.data, size});
    lines = span_after(lines, size + (size < lines.size));
  }
}

// R's output can be ambiguous, given a name with a quote and a space in it.
static int32_t stack_of(replay *self, span text) {
  const int32_t stack = tokenize(&self->tokenizer, text);
  return stack >= 0 ? stack
                    : store_push_name(self->tokenizer.store, 0,
                                      SPAN_OF(NOT_SAMPLED_NAME));
}

// Traces are compared from the marker in, since our own frames differ outside.
static int32_t trace_of(replay *self, span text) {
  store *into = self->tokenizer.store;
  const int32_t trace = stack_of(self, text);
  int32_t marker = trace;
  while (marker != 0 && store_leaf(into, marker) != self->marker) {
    marker = store_parent(into, marker);
  }
  return marker == 0 ? trace
                     : store_graft(into, trace, store_parent(into, marker), 0);
}

static int32_t numbered_stack(const replay *self, int32_t number) {
  return number > 0 && (size_t)number <= self->texts.size
             ? self->texts.at[number - 1]
             : 0;
}

static bool replay_native_event(replay *self, event next) {
  native_tables *native = &self->timeline.result->native;
  if (next.header.kind == EVENT_EVALUATOR) {
    native_frame frame;
    memcpy(&frame, next.payload.data, sizeof frame);
    native->evaluator = native_place(native, &self->libraries, frame);
    return native->evaluator != 0;
  }
  if (next.header.kind == EVENT_LIBRARY) {
    const int32_t library = string_intern(&native->libraries, next.payload);
    return library != 0 && VECTOR_PUSH(self->libraries, library);
  }
  const int32_t stack = native_stack(native, &self->libraries, next.payload);
  return stack != 0 && VECTOR_PUSH(self->texts, stack);
}

static bool replay_event(replay *self, event next) {
  reading now;
  int32_t pid = 0;
  switch (next.header.kind) {
  case EVENT_PROCESS:
    memcpy(&pid, next.payload.data, sizeof pid);
    self->timeline.result->pids.at[self->timeline.process] = pid;
    return true;
  case EVENT_FILES:
    define_files(&self->tokenizer, next.payload);
    return true;
  case EVENT_TEXT:
    return VECTOR_PUSH(self->texts, stack_of(self, next.payload));
  case EVENT_TRACE:
    timeline_add_trace(&self->timeline, trace_of(self, next.payload));
    return true;
  case EVENT_NATIVE:
  case EVENT_LIBRARY:
  case EVENT_EVALUATOR:
    return replay_native_event(self, next);
  default:
    memcpy(&now, next.payload.data, sizeof now);
    now.native = numbered_stack(self, now.native);
    timeline_add(&self->timeline, (event_kind)next.header.kind, &now,
                 numbered_stack(self, now.text));
    return true;
  }
}

static bool replay_process(replay *self, int32_t process) {
  const event_list events = self->processes.at[process];
  bool ok = VECTOR_PUSH(self->timeline.result->pids, 0);
  tokenizer_forget_files(&self->tokenizer);
  self->texts.size = 0;
  self->libraries.size = 0;
  timeline_start_process(&self->timeline, process);
  for (size_t i = 0; ok && i < events.size; i++) {
    event next;
    memcpy(&next.header, events.at[i], sizeof next.header);
    next.payload = (span){events.at[i] + sizeof next.header, next.header.size};
    ok = replay_event(self, next);
  }
  timeline_end_process(&self->timeline);
  return ok;
}

status replay_journal(span journal, replay_options options, recording *result) {
  replay self = {
      .timeline = {.result = result, .meter.is_exact = options.is_torture},
      .tokenizer.store = &result->store};
  self.timeline.gc_name = store_name(&result->store, SPAN_OF(GC_NAME));
  self.marker = store_name(&result->store, options.marker);
  bool ok = sort_by_process(&self, journal);
  for (size_t process = 0; process < self.processes.size; process++) {
    ok = ok && replay_process(&self, (int32_t)process);
    free(self.processes.at[process].at);
  }
  if (ok && result->store.failure == STATUS_OK) {
    place_deep_rows(&result->store, &self.timeline.deep, result->rows.at);
  }
  timeline_free(&self.timeline);
  tokenizer_free(&self.tokenizer);
  free(self.texts.at);
  free(self.libraries.at);
  free(self.processes.at);
  return ok ? result->store.failure : STATUS_NO_MEMORY;
}

void recording_free(recording *self) {
  store_free(&self->store);
  native_tables_free(&self->native);
  free(self->rows.at);
  free(self->pids.at);
  *self = (recording){0};
}
