// Leads the sampling signal to a sampler, and other people's signals to their own handler.
#pragma once

#include <ucontext.h>

#include <csignal>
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

  // Moves the handler back to the front if the program has installed one of its own since.
  void reclaim() const;

  // Runs `change` while no handler is using the receiver. Signals meanwhile are dropped.
  static void pause_for(const std::function<void()>& change);

  static bool is_from_counter(const siginfo_t& info);

  // The value by which the agent's signals are known, where they carry one.
  static sigval mark();
  static bool send(pid_t thread_id, int signal);

 private:
  int signal_;
  Receiver receiver_;
};

}  // namespace hotlens::agent
