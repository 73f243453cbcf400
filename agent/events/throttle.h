// Bounds the cost of an event that has no set interval, however often the program causes it.
#pragma once

#include "agent/events/lottery.h"

namespace hotlens::agent {

// Keeps a part of the samples, which then weigh more. The part follows the rate of the last second.
class Throttle {
 public:
  static constexpr uint64_t samples_a_second = 300;

  explicit Throttle(uint64_t time_ns) : period_start_ns_(time_ns) {}

  // How many samples like it this one stands for, or zero if it is dropped. `amount` is its weight.
  // Each `group` is thinned evenly by itself, so the groups' totals hardly suffer.
  double scale_of(uint64_t amount, uint64_t group);

  // Call several times a second, from one thread.
  void adapt(uint64_t time_ns);

 private:
  Lottery lottery_;
  uint64_t period_start_ns_;
  std::atomic<uint64_t> samples_in_period_ = 0;
  std::atomic<uint64_t> amount_in_period_ = 0;
};

}  // namespace hotlens::agent
