// Names the stubs inside those code blobs that hold many.
#pragma once

#include <map>
#include <mutex>
#include <string>

#include "core/addresses.h"

namespace hotlens::agent {

// The JVM never frees such a blob, so an address keeps its name.
class StubNames {
 public:
  void add(std::string_view name, RuntimeRange range);

  // The name of the stub at the address, or else that of its blob.
  std::string find(std::string_view blob_name, RuntimeAddress address) const;

 private:
  struct Stub {
    RuntimeAddress end;
    std::string name;
  };

  mutable std::mutex mutex_;
  std::map<RuntimeAddress, Stub> by_start_;
};

}  // namespace hotlens::agent
