// Leads the sampling signal to a sampler, and other people's signals to their own handler.
#pragma once

#include <ucontext.h>

#include <csignal>
#include <cstdint>
#include <functional>

namespace hotlens::agent {

// There is at most one at a time. Signals that arrive after its end are dropped.
class SignalRoute {
 public:
  using Receiver = std::function<void(const siginfo_t&, const ucontext_t&)>;

  SignalRoute(int signal, bool uses_traps, Receiver receiver);
  SignalRoute(const SignalRoute&) = delete;

  // Waits for the handlers that are running.
  ~SignalRoute();

  // The kernel merges a signal with a pending one of the same number, so a program that shares a
  // number would miss some of its own. This gives `wanted` unless the program has a handler for it.
  static int unshared_signal(int wanted);

  // Moves the handler back to the front if the program has installed one of its own since, and
  // then looks for another signal. Gives the one to use from now on.
  static int reclaim();

  // Runs `change` while no handler is using the receiver. Signals meanwhile are dropped.
  static void pause_for(const std::function<void()>& change);

  static bool is_from_counter(const siginfo_t& info);

  // The value by which the agent's signals are known, where they carry one.
  static sigval mark();
  static uint64_t trap_mark(pid_t thread_id);

  // The current thread. A trap tells it without a system call.
  static pid_t receiver_of(const siginfo_t& info);

  static bool send(pid_t thread_id);

 private:
  Receiver receiver_;
};

}  // namespace hotlens::agent
