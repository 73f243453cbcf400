// What the recorder can say about a recording without reading it again.
#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "core/unwind/stack_end.h"
#include "symbols/module.h"

namespace hotlens::record {

struct Summary {
  struct EventTotal {
    std::string name;
    uint64_t samples = 0;
    uint64_t counted_ns = 0;  // For a clock: the CPU time that its samples are spread over.
  };

  struct HotFunction {
    std::string name;
    std::string module;
    double share = 0;
  };

  std::vector<EventTotal> events;
  std::array<uint64_t, stack_end_count> stack_ends = {};
  std::vector<HotFunction> hottest;  // By the first event.
  uint64_t lost = 0;
  uint64_t throttles = 0;
  uint64_t duration_ns = 0;
  uint64_t file_size = 0;
  bool is_cut_short = false;  // Writing failed, so the counts include samples that the file lacks.
  std::vector<std::string> warnings;
};

// `weights` go by location, and are those of the samples that landed there.
std::vector<Summary::HotFunction> hottest_functions(std::span<const uint64_t> weights,
                                                    std::span<const Location> locations,
                                                    const Modules& modules);

}  // namespace hotlens::record
