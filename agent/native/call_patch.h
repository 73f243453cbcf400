// Redirects the direct calls and tail calls of a function inside its own module.
#pragma once

#include <vector>

#include "agent/native/module.h"

namespace hotlens::agent {

// The module must never be unloaded. Other threads may be running the calls meanwhile.
class CallPatch {
 public:
  // Empty if there is no such call, or no room for a jump within their reach.
  static std::optional<CallPatch> prepare(const Module& module, uint64_t function,
                                          void* replacement);

  // False if the system forbids writing to code.
  bool apply() const { return aim_at(jump_); }
  void undo() const { aim_at(function_); }

 private:
  bool aim_at(uint64_t target) const;

  uint64_t function_ = 0;

  // To the replacement. It stays for good, since a thread may be about to run it.
  uint64_t jump_ = 0;

  std::vector<uint64_t> calls_;
};

}  // namespace hotlens::agent
