#include "agent/system/signal_chain.h"

namespace hotlens::agent {
namespace {

bool has_function(const struct sigaction& action) {
  return action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN;
}

}  // namespace

bool SignalChain::install(int signal, Handler handler, const sigset_t* mask) {
  struct sigaction action = {};
  if (sigaction(signal, nullptr, &action) != 0) {
    return false;
  }
  if (action.sa_sigaction == handler) {
    return true;
  }

  const bool is_function = has_function(action);
  const bool takes_info = (action.sa_flags & SA_SIGINFO) != 0;
  next_with_info_ = is_function && takes_info ? action.sa_sigaction : nullptr;
  next_plain_ = is_function && !takes_info ? action.sa_handler : nullptr;

  if (mask != nullptr) {
    action = {};
    action.sa_mask = *mask;
  }
  action.sa_sigaction = handler;
  action.sa_flags |= SA_SIGINFO | SA_RESTART;
  return sigaction(signal, &action, nullptr) == 0;
}

bool SignalChain::is_shared(int signal, Handler handler) const {
  struct sigaction action = {};
  sigaction(signal, nullptr, &action);

  const bool has_next = next_with_info_ != nullptr || next_plain_ != nullptr;
  return action.sa_sigaction == handler ? has_next : has_function(action);
}

void SignalChain::pass_on(int signal, siginfo_t* info, void* context) const {
  if (const Handler next = next_with_info_) {
    next(signal, info, context);
  } else if (const auto plain = next_plain_.load()) {
    plain(signal);
  } else if (signal == SIGSEGV || signal == SIGBUS || signal == SIGTRAP) {
    std::signal(signal, SIG_DFL);
    raise(signal);
  }
}

}  // namespace hotlens::agent
