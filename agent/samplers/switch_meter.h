// Finds the threads for which a perf clock is too costly. The kernel stops and starts its timer at
// each context switch, which in a virtual machine takes a tenth of a busy service's time.
#pragma once

#include <sys/resource.h>

#include <atomic>
#include <cstdint>

namespace hotlens::agent {

class SwitchMeter {
 public:
  // Call on the thread, at a sample. Safe in a signal handler.
  void update() {
    rusage usage = {};
    getrusage(RUSAGE_THREAD, &usage);
    const int64_t switches = usage.ru_nvcsw + usage.ru_nivcsw;
    const int64_t cpu_us = microseconds(usage.ru_utime) + microseconds(usage.ru_stime);

    if (switches - switches_ >= least_switches) {
      is_frequent_ = cpu_us - cpu_us_ < (switches - switches_) * cheap_run_us;
      switches_ = switches;
      cpu_us_ = cpu_us;
    }
  }

  bool is_frequent() const { return is_frequent_; }

  void reset() {
    switches_ = 0;
    cpu_us_ = 0;
    is_frequent_ = false;
  }

 private:
  // A burst is not enough.
  static constexpr int64_t least_switches = 500;

  // Between two switches. The perf event then costs under half a percent.
  static constexpr int64_t cheap_run_us = 500;

  static int64_t microseconds(const timeval& time) {
    return time.tv_sec * 1'000'000 + time.tv_usec;
  }

  int64_t switches_ = 0;
  int64_t cpu_us_ = 0;
  std::atomic<bool> is_frequent_ = false;
};

}  // namespace hotlens::agent
