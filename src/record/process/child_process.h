// Runs the user's command as a shell would, with the recorder's own standard streams.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "record/process/signals.h"

namespace hotlens::record {

struct Launch {
  std::vector<std::string> command;
  std::map<std::string, std::string> environment;  // Set on top of the recorder's own.
};

// The file that a command's first word stands for. Throws an error with the status that a shell
// would give: 127 if there is none, 126 if it cannot be run.
std::string find_program(const std::string& name);

class ChildProcess {
 public:
  // Forks, and holds the child before its exec. Call it while there is only one thread.
  ChildProcess(const Launch& launch, const Signals& signals);
  ChildProcess(const ChildProcess&) = delete;

  // A child that was never started ends. One that is running is left alone.
  ~ChildProcess();

  int32_t pid() const { return pid_; }

  // Returns once the program runs. Throws if it could not be started.
  void start();

  void send(int signal) const;

  // As waitpid() has it. Empty while the child is running.
  std::optional<int> wait_status();

 private:
  std::string program_;
  File channel_;  // One byte on it starts the child, which answers only if its exec fails.
  int32_t pid_ = -1;
  bool is_started_ = false;
  std::optional<int> wait_status_;
};

}  // namespace hotlens::record
