// Takes on the identity of a JVM's user for a while.
#pragma once

#include "record/jvm/target_process.h"

namespace hotlens::jvm {

// A JVM listens only to its own user and group, and must be able to use the files made for it.
// This also keeps root from being led astray by links in folders that the user controls.
class ActingAs {
 public:
  // Throws if we may not.
  explicit ActingAs(const TargetProcess& process);
  ActingAs(const ActingAs&) = delete;
  ~ActingAs() { restore(); }

 private:
  void restore() const;

  User own_;
};

}  // namespace hotlens::jvm
