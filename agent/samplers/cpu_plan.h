// Chooses how threads are interrupted for a CPU sample or a perf event.
#pragma once

#include "agent/options.h"
#include "core/perf/abi.h"

namespace hotlens::agent {

enum class Mechanism : uint8_t { none, perf, timer };

struct CpuPlan {
  // Tries the event on the calling thread. `cpu` falls back to timers, with a warning.
  static Result<CpuPlan> choose(const Options& options);

  Mechanism mechanism = Mechanism::none;
  perf_event_attr attribute = {};
  uint64_t interval = 0;
  bool is_clock = false;
  int signal = 0;
  bool uses_traps = false;          // For the perf events, in place of `signal`.
  bool may_move_to_timers = false;  // A thread that switches too often for a perf event.
  std::string warning;
};

// Delivering a signal takes about half of this.
constexpr uint64_t shortest_interval_ns = 50'000;

}  // namespace hotlens::agent
