#include "record/process/signals.h"

#include <unistd.h>

#include "support/error.h"

namespace hotlens::record {
namespace {

bool is_ignored(int number) {
  struct sigaction action = {};
  sigaction(number, nullptr, &action);
  return action.sa_handler == SIG_IGN;
}

}  // namespace

Signals::Signals() {
  sigset_t taken;
  sigemptyset(&taken);
  for (const int number : {SIGINT, SIGTERM, SIGQUIT, SIGUSR1, SIGUSR2, SIGCHLD}) {
    sigaddset(&taken, number);
  }

  // Under nohup, a recording outlives its terminal.
  if (!is_ignored(SIGHUP)) {
    sigaddset(&taken, SIGHUP);
  }

  // With these two blocked, the write that would raise them fails instead.
  sigset_t blocked = taken;
  sigaddset(&blocked, SIGPIPE);
  sigaddset(&blocked, SIGXFSZ);
  pthread_sigmask(SIG_BLOCK, &blocked, &original_mask_);

  // If SIGCHLD were ignored, the kernel would throw the command's status away.
  const struct sigaction default_action = {};
  sigaction(SIGCHLD, &default_action, &original_child_action_);

  file_ = File(signalfd(-1, &taken, SFD_CLOEXEC | SFD_NONBLOCK), "signals");
  if (descriptor() < 0) {
    throw Error("cannot wait for signals: {}", describe_errno());
  }
}

std::optional<signalfd_siginfo> Signals::take() const {
  signalfd_siginfo signal = {};
  const bool has_one = read(descriptor(), &signal, sizeof signal) == sizeof signal;
  return has_one ? std::optional(signal) : std::nullopt;
}

void Signals::restore_in_child() const {
  sigaction(SIGCHLD, &original_child_action_, nullptr);
  sigprocmask(SIG_SETMASK, &original_mask_, nullptr);
}

}  // namespace hotlens::record
