#include "agent/events/throttle.h"

#include <utility>

#include "agent/system/kernel.h"

namespace hotlens::agent {

double Throttle::scale_of(uint64_t amount, uint64_t group) {
  samples_in_period_.fetch_add(1, std::memory_order_relaxed);
  amount_in_period_.fetch_add(amount, std::memory_order_relaxed);
  return lottery_.draws(amount, group) ? lottery_.scale_of(amount) : 0;
}

void Throttle::adapt(uint64_t time_ns) {
  if (time_ns - period_start_ns_ < second_ns) {
    return;
  }

  const uint64_t period_ns = time_ns - std::exchange(period_start_ns_, time_ns);
  const uint64_t allowed = samples_a_second * period_ns / second_ns;
  const uint64_t amount = amount_in_period_.exchange(0);
  lottery_.set_interval(samples_in_period_.exchange(0) > allowed ? amount / allowed : 0);
}

}  // namespace hotlens::agent
