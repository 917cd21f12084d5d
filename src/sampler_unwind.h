// Takes the native stack of R's thread, from the handler.
#ifndef PROFTREE_SAMPLER_UNWIND_H
#define PROFTREE_SAMPLER_UNWIND_H

#include <ucontext.h>

#include "core_base.h"

// Outside the handler, once in each process. `eval` is the address of R's
// evaluator.
void unwinder_prepare(uintptr_t eval);

// The interrupted code's frames as `native_frame`s, innermost first, which last
// until the next call. `signal` is ours.
span unwind_native(const ucontext_t *context, int signal);

// For any thread: whether R's thread is in the unwinder.
bool is_unwinding(void);

#endif
