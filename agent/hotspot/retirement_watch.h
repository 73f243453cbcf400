// Notices when the JVM stops entering a compilation that has been sampled.
#pragma once

#include <unordered_map>
#include <vector>

#include "agent/hotspot/layout.h"
#include "agent/storage/code_entries.h"

namespace hotlens::agent {

struct Retirement {
  uint64_t start;
  uint32_t compile_id;
};

// It polls, since listening to JVMTI's events for all compilations costs more than the sampling.
class RetirementWatch {
 public:
  // Without a layout there are no compilations to watch.
  explicit RetirementWatch(const std::optional<Layout>& layout) : layout_(layout) {}

  void watch(const Blob& compilation);

  // Those that have been retired since the last call.
  std::vector<Retirement> poll();

 private:
  struct Watched {
    uint64_t nmethod;
    uint64_t start;
    bool is_reported;  // It may still be sampled, until it is freed.
  };

  const std::optional<Layout>& layout_;
  std::unordered_map<uint32_t, Watched> by_compile_id_;
};

}  // namespace hotlens::agent
