// A handled signal ends poll(), nanosleep() and their like with EINTR, whatever
// SA_RESTART says, and code that does not retry then behaves differently. So
// the handler finishes the call itself, and hands back the result as if nothing
// had happened. This also tells the clock thread, by the address that the
// thread is blocked at, that a wait has been sampled and needs no more signals.
#define _GNU_SOURCE
#include "sampler.h"

#ifdef HAVE_SAMPLER

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "sampler_syscall.h"

enum {
  SYSCALL_BYTES = 2,
  DECODED_BYTES = 20,
  STACK_WORDS = 32,
  // Newer than some C libraries' headers.
  NUMBER_EPOLL_PWAIT2 = 441,
  NUMBER_FUTEX_WAITV = 449
};

static atomic_uintptr_t resumed_pc;
static volatile long resumed_number;

// Calls that do nothing but wait.
static bool is_pure_wait(long number) {
  switch (number) {
  case SYS_poll:
  case SYS_ppoll:
  case SYS_select:
  case SYS_pselect6:
  case SYS_epoll_wait:
  case SYS_epoll_pwait:
  case NUMBER_EPOLL_PWAIT2:
  case SYS_nanosleep:
  case SYS_clock_nanosleep:
  case SYS_pause:
  case SYS_rt_sigsuspend:
  case SYS_rt_sigtimedwait:
  case SYS_wait4:
  case SYS_waitid:
  case SYS_semop:
  case SYS_semtimedop:
  case SYS_restart_syscall:
    return true;
  default:
    return false;
  }
}

// Calls that can block, and that are safe to make again from the handler.
static bool can_block(long number) {
  switch (number) {
  case SYS_read:
  case SYS_readv:
  case SYS_write:
  case SYS_writev:
  case SYS_recvfrom:
  case SYS_recvmsg:
  case SYS_recvmmsg:
  case SYS_sendto:
  case SYS_sendmsg:
  case SYS_accept:
  case SYS_accept4:
  case SYS_connect:
  case SYS_openat:
  case SYS_flock:
  case SYS_fcntl:
  case SYS_futex:
  case NUMBER_FUTEX_WAITV:
  case SYS_msgrcv:
  case SYS_msgsnd:
  case SYS_io_getevents:
    return true;
  default:
    return is_pure_wait(number);
  }
}

bool read_thread_state(int descriptor, thread_state *state) {
  // "running", or the call's number (-1 for none), its arguments, sp and pc.
  char text[256];
  const ssize_t size = pread(descriptor, text, sizeof text - 1, 0);
  *state = (thread_state){.number = -1};
  if (size <= 0 || text[0] == 'r') {
    return size > 0;
  }
  text[size] = '\0';
  char *at = text;
  state->is_blocked = true;
  state->number = strtol(at, &at, 10);
  while (*at == ' ') {
    state->sp = state->pc;
    state->pc = strtoul(at + 1, &at, 16);
  }
  return true;
}

bool is_select(long number) {
  return number == SYS_select || number == SYS_pselect6;
}

bool is_in_resumed_call(const thread_state *state) {
  return state->is_blocked && state->pc == atomic_load(&resumed_pc);
}

// The kernel does not tell a handler which call it interrupted. /proc does,
// unless the thread entered the call just after it was read. The number is then
// taken from the instruction that loaded it: `mov $number, %eax`, or
// `xor %eax, %eax` for read().
static long decode_number(uintptr_t pc) {
  const unsigned char *call = (const unsigned char *)pc - SYSCALL_BYTES;
  if (call[-2] == 0x31 && call[-1] == 0xC0) {
    return SYS_read;
  }
  for (const unsigned char *at = call - 5; at >= call - DECODED_BYTES; at--) {
    if (at[0] == 0xB8 && at[2] <= 1 && at[3] == 0 && at[4] == 0) {
      return at[1] | at[2] << 8;
    }
  }
  return -1;
}

// From glibc 2.41 on, one instruction serves most calls, and the number is
// somewhere on the stack. Calls known from /proc show where.
static struct {
  uintptr_t pc;
  uint32_t words;
} shared_site;

static void learn_shared_site(const thread_state *known) {
  const long *stack = (const long *)known->sp;
  uint32_t words = 0;
  for (unsigned i = 0; i < STACK_WORDS; i++) {
    words |= (uint32_t)(stack[i] == known->number) << i;
  }
  if (known->pc == shared_site.pc) {
    shared_site.words &= words;
  } else if (words != 0 && known->number != SYS_read) {
    shared_site.pc = known->pc;
    shared_site.words = words;
  }
}

static long number_from_stack(uintptr_t pc, uintptr_t sp) {
  const long *stack = (const long *)sp;
  long number = -1;
  for (unsigned i = 0; pc == shared_site.pc && i < STACK_WORDS; i++) {
    if (shared_site.words >> i & 1U) {
      if (number >= 0 && number != stack[i]) {
        return -1;
      }
      number = stack[i];
    }
  }
  return number;
}

static long finished_number(uintptr_t pc, uintptr_t sp,
                            const thread_state *seen) {
  if (pc == atomic_load(&resumed_pc)) {
    return resumed_number;
  }
  const long decoded = decode_number(pc);
  // A call resumed by the kernel, after a stop, shows as restart_syscall.
  if (seen != NULL && seen->number >= 0) {
    if (decoded < 0 && seen->number != SYS_restart_syscall) {
      learn_shared_site(seen);
    }
    return seen->number;
  }
  const long number = decoded >= 0 ? decoded : number_from_stack(pc, sp);
  return can_block(number) ? number : -1;
}

// A blocking transfer that a signal ends reports the bytes that it has moved.
static bool is_short_transfer(long number, const greg_t *registers) {
  const bool is_socket_call = number == SYS_sendto || number == SYS_recvfrom;
  const greg_t flags = is_socket_call ? registers[REG_R10] : 0;
  const bool is_all_or_wait =
      number == SYS_write || number == SYS_sendto ||
      (number == SYS_recvfrom && (flags & MSG_WAITALL) != 0);
  if (!is_all_or_wait || (flags & (MSG_DONTWAIT | MSG_PEEK)) != 0 ||
      registers[REG_RAX] <= 0 || registers[REG_RAX] >= registers[REG_RDX]) {
    return false;
  }
  const int descriptor = (int)registers[REG_RDI];
  int type = SOCK_STREAM;
  socklen_t size = sizeof type;
  (void)getsockopt(descriptor, SOL_SOCKET, SO_TYPE, &type, &size);
  return type == SOCK_STREAM && (fcntl(descriptor, F_GETFL) & O_NONBLOCK) == 0;
}

code_position interrupted_position(const ucontext_t *context) {
  return (code_position){(uintptr_t)context->uc_mcontext.gregs[REG_RIP],
                         (uintptr_t)context->uc_mcontext.gregs[REG_RSP]};
}

interruption inspect_interruption(const ucontext_t *context,
                                  const thread_state *before) {
  const greg_t *registers = context->uc_mcontext.gregs;
  const uintptr_t pc = interrupted_position(context).pc;
  const uintptr_t sp = interrupted_position(context).sp;
  // The `syscall` instruction leaves the address after it in rcx.
  const uintptr_t after_call = (uintptr_t)registers[REG_RCX];
  const bool was_seen = before->is_blocked && before->sp == sp &&
                        (before->pc == after_call || before->pc == pc);
  interruption what = {was_seen, CALL_UNHARMED, -1};
  if (after_call == pc + SYSCALL_BYTES && can_block(registers[REG_RAX]) &&
      memcmp((const void *)pc, "\x0F\x05", SYSCALL_BYTES) == 0) {
    what = (interruption){true, CALL_REWOUND, registers[REG_RAX]};
  } else if (after_call == pc && memcmp((const char *)pc - SYSCALL_BYTES,
                                        "\x0F\x05", SYSCALL_BYTES) == 0) {
    what.number = finished_number(pc, sp, was_seen ? before : NULL);
    if (registers[REG_RAX] == -EINTR) {
      what.damage = CALL_FAILED;
    } else if (is_short_transfer(what.number, registers)) {
      what.damage = CALL_SHORT;
    }
    what.is_waiting |=
        what.damage != CALL_UNHARMED || is_pure_wait(what.number);
  }
  return what;
}

bool is_waiting_for_lock(const ucontext_t *context) {
  const interruption what = inspect_interruption(context, &(thread_state){0});
  return what.damage == CALL_REWOUND && what.number == SYS_futex &&
         (context->uc_mcontext.gregs[REG_RSI] & FUTEX_CMD_MASK) == FUTEX_WAIT;
}

// One copy only, since its address identifies it.
__attribute__((noinline)) static long make_call(long number,
                                                const long *arguments) {
  register long fourth __asm__("r10") = arguments[3];
  register long fifth __asm__("r8") = arguments[4];
  register long sixth __asm__("r9") = arguments[5];
  resumed_number = number;
  __asm__ volatile("lea 1f(%%rip), %%rcx\n\t"
                   "mov %%rcx, %1\n\t"
                   "syscall\n"
                   "1:"
                   : "+a"(number), "=m"(resumed_pc)
                   : "D"(arguments[0]), "S"(arguments[1]), "d"(arguments[2]),
                     "r"(fourth), "r"(fifth), "r"(sixth)
                   : "rcx", "r11", "memory");
  return number;
}

// For these the kernel remembers the deadline until a handler returns.
static bool has_saved_deadline(long number, const long *arguments) {
  return number < 0 || number == SYS_poll || number == SYS_nanosleep ||
         number == SYS_futex || number == SYS_restart_syscall ||
         (number == SYS_clock_nanosleep && (arguments[1] & TIMER_ABSTIME) == 0);
}

static long finish_failed(long number, const long *arguments) {
  return make_call(has_saved_deadline(number, arguments) ? SYS_restart_syscall
                                                         : number,
                   arguments);
}

static long finish_short(long number, long *arguments, long moved) {
  arguments[1] += moved;
  arguments[2] -= moved;
  const long more = make_call(number, arguments);
  return more > 0 ? moved + more : moved;
}

bool is_other_signal_due(const sigset_t *blocked, int ours) {
  sigset_t pending;
  (void)sigpending(&pending);
  for (int signal = 1; signal < NSIG; signal++) {
    struct sigaction action;
    if (signal != ours && sigismember(&pending, signal) == 1 &&
        sigismember(blocked, signal) == 0 &&
        sigaction(signal, NULL, &action) == 0 && action.sa_handler != SIG_DFL &&
        action.sa_handler != SIG_IGN) {
      return true;
    }
  }
  return false;
}

bool needs_resuming(const ucontext_t *context, interruption what,
                    int our_signal) {
  const bool is_nested = (uintptr_t)context->uc_mcontext.gregs[REG_RCX] ==
                         atomic_load(&resumed_pc);
  // Inside a resumed call, the kernel's own restart blocks at the same address.
  // And another signal would have ended the call without us.
  return what.damage != CALL_UNHARMED && what.number != SYS_close &&
         !(is_nested && what.damage == CALL_REWOUND) &&
         !is_other_signal_due(&context->uc_sigmask, our_signal);
}

void resume_call(ucontext_t *context, interruption what) {
  greg_t *registers = context->uc_mcontext.gregs;
  long arguments[] = {registers[REG_RDI], registers[REG_RSI],
                      registers[REG_RDX], registers[REG_R10],
                      registers[REG_R8],  registers[REG_R9]};
  (void)pthread_sigmask(SIG_SETMASK, &context->uc_sigmask, NULL);
  if (what.damage == CALL_FAILED) {
    registers[REG_RAX] = finish_failed(what.number, arguments);
  } else if (what.damage == CALL_SHORT) {
    registers[REG_RAX] =
        finish_short(what.number, arguments, registers[REG_RAX]);
  } else {
    registers[REG_RAX] = make_call(what.number, arguments);
    registers[REG_RIP] += SYSCALL_BYTES;
  }
  // This call is over, and the next one at this place is another.
  registers[REG_RCX] = 0;
}

#endif
