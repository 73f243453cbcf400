// Knows the name and the range of each stub and of each codelet of the interpreter.
#pragma once

#include <map>
#include <mutex>
#include <string>

#include "agent/hotspot/layout.h"
#include "core/addresses.h"

namespace hotlens::agent {

// The JVM never frees such a blob, so an address in it keeps its name.
bool holds_many_stubs(std::string_view blob_name);

struct Stub {
  RuntimeRange range;
  std::string name;
};

class StubNames {
 public:
  void add(std::string_view name, RuntimeRange range);

  // JVMTI does not report these. The JVM must have started.
  void add_codelets(const Layout& layout);

  // For an address that has none, the space between its neighbours, with an empty name.
  Stub at(RuntimeAddress address) const;

  // The name of the stub at the address, or else that of its blob.
  std::string find(std::string_view blob_name, RuntimeAddress address) const;

 private:
  mutable std::mutex mutex_;
  std::map<RuntimeAddress, Stub> by_start_;
};

}  // namespace hotlens::agent
