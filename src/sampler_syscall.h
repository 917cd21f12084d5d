// Keeps a signal from disturbing the system call that it lands in. All machine
// state is read here and nowhere else.
#ifndef PROFTREE_SAMPLER_SYSCALL_H
#define PROFTREE_SAMPLER_SYSCALL_H

#include <signal.h>
#include <ucontext.h>

#include "core_base.h"

// What /proc said of R's thread just before it was signalled.
typedef struct {
  bool is_blocked;
  long number;
  uintptr_t sp;
  uintptr_t pc;
  double wall;
} thread_state;

typedef enum {
  CALL_UNHARMED,
  CALL_FAILED,  // with EINTR
  CALL_REWOUND, // the kernel would start it again
  CALL_SHORT    // it moved only some of its bytes
} call_damage;

typedef struct {
  bool is_waiting;
  call_damage damage;
  long number; // -1 if unknown
} interruption;

// `descriptor` is the thread's open /proc `syscall` file.
bool read_thread_state(int descriptor, thread_state *state);

bool is_select(long number);

// Whether a signal with a handler is pending, other than ours or the `blocked`.
bool is_other_signal_due(const sigset_t *blocked, int ours);

// Whether the thread is blocked in a call that the handler is finishing.
bool is_in_resumed_call(const thread_state *state);

typedef struct {
  uintptr_t pc;
  uintptr_t sp;
} code_position;

// The rest run in the handler.

code_position interrupted_position(const ucontext_t *context);

interruption inspect_interruption(const ucontext_t *context,
                                  const thread_state *before);

// Whether the signal has cut short a wait for a mutex, which is thus not held.
bool is_waiting_for_lock(const ucontext_t *context);

bool needs_resuming(const ucontext_t *context, interruption what,
                    int our_signal);

// Finishes a damaged call, blocking for as long as it would have, and leaves
// its result in the context. It unblocks signals, and a handler of R's may then
// jump away, so it has to be the last thing that ours does.
void resume_call(ucontext_t *context, interruption what);

#endif
