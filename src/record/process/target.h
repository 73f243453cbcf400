// What is being recorded, and when that is over: a command, running processes, or the system.
#pragma once

#include <poll.h>

#include <chrono>

#include "record/process/child_process.h"

namespace hotlens::record {

using Clock = std::chrono::steady_clock;

// Create it before any thread.
class Target {
 public:
  // A command, which waits for start(). It gets the signals that are sent to the recorder.
  explicit Target(const Launch& launch);

  // Processes that are already running, or with none the whole system. A signal to the recorder
  // ends the recording, and leaves them alone.
  explicit Target(const std::vector<int32_t>& pids);

  bool is_command() const { return child_.has_value(); }
  const std::vector<int32_t>& pids() const { return pids_; }

  void start();

  // Sleeps until the deadline, until one of `others` is ready, or until the target may have ended.
  // Returns false if it has ended.
  bool wait(Clock::time_point deadline, std::vector<pollfd>& others);

  // Returns false if the target ended before the deadline.
  bool wait_until(Clock::time_point deadline);

  // Asks a command that is still running to end, by SIGTERM.
  void stop();

  // Waits for a command. Returns its status as a shell gives it, or zero if stop() has ended it.
  int finish();

 private:
  void handle(const signalfd_siginfo& signal);
  bool has_ended();

  Signals signals_;
  std::optional<ChildProcess> child_;
  std::vector<int32_t> pids_;
  std::vector<File> exit_notices_;  // Of the processes that are still running.
  bool is_interrupted_ = false;
  bool is_stopped_ = false;
};

}  // namespace hotlens::record
