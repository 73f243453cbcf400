#include "agent/samplers/signal_route.h"

#include <sched.h>

#include <array>
#include <cerrno>
#include <utility>

#include "agent/system/kernel.h"
#include "agent/system/signal_chain.h"
#include "core/byte_cursor.h"

namespace hotlens::agent {
namespace {

std::array<SignalChain, NSIG> chains;
std::atomic<const SignalRoute::Receiver*> current_receiver = nullptr;
std::atomic<int> current_signal = 0;
std::atomic<uint32_t> running_handlers = 0;

// TRAP_PERF and si_perf_data, which the C library's headers may lack.
constexpr int trap_perf = 6;

uint64_t trap_data(const siginfo_t& info) {
  constexpr size_t data_offset = 24;
  return load<uint64_t>(reinterpret_cast<const uint8_t*>(&info) + data_offset);
}

bool is_ours(const siginfo_t& info) {
  const bool has_value = info.si_code == SI_TIMER || info.si_code == SI_QUEUE;
  return has_value ? info.si_value.sival_ptr == SignalRoute::mark().sival_ptr
                   : SignalRoute::is_from_counter(info);
}

const SignalRoute::Receiver* take_receiver() {
  const SignalRoute::Receiver* receiver = current_receiver.exchange(nullptr);
  while (running_handlers.load() != 0) {
    sched_yield();
  }
  return receiver;
}

void on_signal(int signal, siginfo_t* info, void* context) {
  if (!is_ours(*info)) {
    // The next handler may chain to this one in turn. It passes the same `info`.
    constexpr int passed_on = 0x686f74;
    if (std::exchange(info->si_errno, passed_on) != passed_on) {
      chains[signal].pass_on(signal, info, context);
    }
    return;
  }

  const int saved_errno = errno;
  running_handlers.fetch_add(1);

  if (const SignalRoute::Receiver* receiver = current_receiver.load()) {
    (*receiver)(*info, *static_cast<const ucontext_t*>(context));
  }

  running_handlers.fetch_sub(1);
  errno = saved_errno;
}

// No other handler may run inside this one: it could take a sample too, or stop the thread.
void install(int signal) {
  sigset_t all_but_faults;
  sigfillset(&all_but_faults);
  sigdelset(&all_but_faults, SIGSEGV);
  sigdelset(&all_but_faults, SIGBUS);
  chains[signal].install(signal, on_signal, &all_but_faults);
}

}  // namespace

SignalRoute::SignalRoute(int signal, bool uses_traps, Receiver receiver)
    : receiver_(std::move(receiver)) {
  current_receiver = &receiver_;
  install(signal);
  current_signal = signal;

  if (uses_traps) {
    install(SIGTRAP);
  }
}

SignalRoute::~SignalRoute() {
  take_receiver();
}

// A real-time signal would not merge, but it piles up in a thread that blocks it, and when the
// queue is full a perf event sends SIGIO, which ends the process.
int SignalRoute::unshared_signal(int wanted) {
  for (const int signal : {wanted, SIGSTKFLT, SIGPWR, SIGVTALRM, SIGPROF}) {
    if (!chains[signal].is_shared(signal, on_signal)) {
      return signal;
    }
  }
  return wanted;
}

int SignalRoute::reclaim() {
  const int signal = unshared_signal(current_signal);
  if (signal != current_signal) {
    install(current_signal);
  }

  install(signal);
  current_signal = signal;
  return signal;
}

void SignalRoute::pause_for(const std::function<void()>& change) {
  const Receiver* receiver = take_receiver();
  change();
  current_receiver = receiver;
}

bool SignalRoute::is_from_counter(const siginfo_t& info) {
  // Only a perf event sends POLL_IN with a signal that is not SIGIO.
  if (info.si_signo != SIGTRAP) {
    return info.si_code == POLL_IN;
  }

  return info.si_code == trap_perf && trap_data(info) >> 32 == trap_mark(0) >> 32;
}

uint64_t SignalRoute::trap_mark(pid_t thread_id) {
  return uint64_t{0x686f746c} << 32 | static_cast<uint32_t>(thread_id);
}

pid_t SignalRoute::receiver_of(const siginfo_t& info) {
  return info.si_signo == SIGTRAP ? static_cast<pid_t>(trap_data(info)) : current_thread_id();
}

sigval SignalRoute::mark() {
  return {.sival_ptr = &chains};
}

bool SignalRoute::send(pid_t thread_id) {
  const int signal = current_signal;
  siginfo_t info = {};
  info.si_signo = signal;
  info.si_code = SI_QUEUE;
  info.si_value = mark();
  return syscall(SYS_rt_tgsigqueueinfo, getpid(), thread_id, signal, &info) == 0;
}

}  // namespace hotlens::agent
