// Lets a piece of work tidy up before a signal ends the process.
#pragma once

#include <sys/types.h>

#include <mutex>
#include <vector>

namespace hotlens {

// Puts off the signals that would end the process, for as long as it lives.
class Uninterrupted {
 public:
  Uninterrupted();
  Uninterrupted(const Uninterrupted&) = delete;
  ~Uninterrupted();

 private:
  std::lock_guard<std::recursive_mutex> lock_;
  std::vector<int> caught_;
};

// Long work calls this between its steps. Throws if a signal has been put off.
void stop_if_interrupted();

// Returns the child's wait status. A signal that is put off kills it.
int wait_for_child(pid_t child);

}  // namespace hotlens
