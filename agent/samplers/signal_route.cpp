#include "agent/samplers/signal_route.h"

#include <sched.h>

#include <array>
#include <cerrno>
#include <utility>

#include "agent/system/kernel.h"
#include "agent/system/signal_chain.h"

namespace hotlens::agent {
namespace {

std::array<SignalChain, NSIG> chains;
std::atomic<const SignalRoute::Receiver*> current_receiver = nullptr;
std::atomic<uint32_t> running_handlers = 0;

// Only a perf event sends POLL_IN with a signal that is not SIGIO.
bool is_ours(const siginfo_t& info) {
  const bool has_value = info.si_code == SI_TIMER || info.si_code == SI_QUEUE;
  return has_value ? info.si_value.sival_ptr == SignalRoute::mark().sival_ptr
                   : info.si_code == POLL_IN;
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

}  // namespace

SignalRoute::SignalRoute(int signal, Receiver receiver)
    : signal_(signal), receiver_(std::move(receiver)) {
  current_receiver = &receiver_;
  reclaim();
}

SignalRoute::~SignalRoute() {
  current_receiver = nullptr;
  while (running_handlers.load() != 0) {
    sched_yield();
  }
}

void SignalRoute::reclaim() const {
  chains[signal_].install(signal_, on_signal, false);
}

sigval SignalRoute::mark() {
  return {.sival_ptr = &chains};
}

bool SignalRoute::send(pid_t thread_id, int signal) {
  siginfo_t info = {};
  info.si_signo = signal;
  info.si_code = SI_QUEUE;
  info.si_value = mark();
  return syscall(SYS_rt_tgsigqueueinfo, getpid(), thread_id, signal, &info) == 0;
}

}  // namespace hotlens::agent
