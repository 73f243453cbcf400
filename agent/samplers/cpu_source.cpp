#include "agent/samplers/cpu_source.h"

#include "agent/samplers/signal_route.h"
#include "agent/system/kernel.h"

// musl has this name for the field, and glibc only since 2.41.
#ifndef sigev_notify_thread_id
#define sigev_notify_thread_id _sigev_un._tid
#endif

namespace hotlens::agent {

bool CpuSource::open_counter(const CpuPlan& plan, pid_t thread_id, uint64_t first_interval) {
  counter_ = PerfCounter::open(plan.attribute, first_interval, thread_id,
                               plan.uses_traps ? SIGTRAP : plan.signal);
  is_settled_ = first_interval == plan.interval;
  return counter_.has_value();
}

bool CpuSource::open_timer(const CpuPlan& plan, pid_t thread_id) {
  sigevent event = {};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = plan.signal;
  event.sigev_value = SignalRoute::mark();
  event.sigev_notify_thread_id = thread_id;

  if (timer_t timer = {}; timer_create(cpu_clock_of(thread_id), &event, &timer) == 0) {
    timer_ = timer;
  }
  return timer_.has_value();
}

void CpuSource::start(const CpuPlan& plan, uint64_t first_interval) {
  if (counter_) {
    counter_->enable();
  } else if (timer_) {
    const itimerspec times = {to_timespec(plan.interval), to_timespec(first_interval)};
    timer_settime(*timer_, 0, &times, nullptr);
  }
}

void CpuSource::close() {
  if (timer_) {
    timer_delete(*timer_);
  }
  timer_.reset();
  counter_.reset();
}

bool CpuSource::settle(const CpuPlan& plan) {
  if (!counter_ || std::exchange(is_settled_, true)) {
    return false;
  }

  counter_->set_period(plan.interval);
  return true;
}

}  // namespace hotlens::agent
