// Puts a signal handler in front of the one that the program has.
#pragma once

#include <atomic>
#include <csignal>

namespace hotlens::agent {

class SignalChain {
 public:
  using Handler = void (*)(int, siginfo_t*, void*);

  // Does nothing if the handler is in front already. It is never removed: a signal that is still on
  // its way would end the process. Without a mask, it blocks what the one behind it asked for.
  bool install(int signal, Handler handler, const sigset_t* mask = nullptr);

  // Whether the program has a handler, in front of this one or behind it.
  bool is_shared(int signal, Handler handler) const;

  // If there is no handler behind this one, a fault or a trap ends the process as usual.
  void pass_on(int signal, siginfo_t* info, void* context) const;

 private:
  std::atomic<Handler> next_with_info_ = nullptr;
  std::atomic<void (*)(int)> next_plain_ = nullptr;
};

}  // namespace hotlens::agent
