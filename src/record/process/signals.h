// Takes the signals that would end the recorder, so that it can finish its file or pass them on.
#pragma once

#include <sys/signalfd.h>

#include <csignal>
#include <optional>

#include "support/file.h"

namespace hotlens::record {

// Create it before any thread, since it works by blocking the signals. They stay blocked: a second
// Ctrl-C must not cut the closing of the file short.
class Signals {
 public:
  Signals();

  // Readable while a signal is waiting.
  int descriptor() const { return file_.descriptor(); }
  std::optional<signalfd_siginfo> take() const;

  // Between fork and exec: gives the command the state that the recorder was started with.
  void restore_in_child() const;

 private:
  File file_;
  sigset_t original_mask_ = {};
  struct sigaction original_child_action_ = {};
};

}  // namespace hotlens::record
