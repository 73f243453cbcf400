// Counts what went wrong while sampling.
#pragma once

#include <array>
#include <atomic>
#include <string_view>

namespace hotlens::agent {

enum class Counter : uint8_t {
  storage_full,
  handlers_busy,
  kernel_buffer_full,
  threads_on_timers,
  threads_not_sampled,
  holdings_thinned,
  allocations_not_seen,
  threads_moved_to_timers,
  heap_sampler_not_mended,
};

constexpr std::array<std::string_view, 9> counter_names = {
    "lost: storage full",       "lost: handlers busy",
    "lost: kernel buffer full", "threads on timers",
    "threads not sampled",      "held samples merged",
    "alloc bytes not seen",     "threads that switch too often for kernel frames",
    "heap sampler not mended"};

class Counters {
 public:
  // Safe in a signal handler.
  void add(Counter counter, uint64_t amount = 1) {
    values_[static_cast<size_t>(counter)].fetch_add(amount, std::memory_order_relaxed);
  }

  // The increase since the last call.
  uint64_t take(Counter counter) { return values_[static_cast<size_t>(counter)].exchange(0); }

 private:
  std::array<std::atomic<uint64_t>, counter_names.size()> values_ = {};
};

}  // namespace hotlens::agent
