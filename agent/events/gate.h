// Lets callbacks and hooks, which may come at any time, reach an object that has a shorter life.
#pragma once

#include <pthread.h>
#include <sched.h>

#include <atomic>
#include <cstdint>

namespace hotlens::agent {

template <typename Target>
class Gate {
 public:
  void open(Target& target) { target_ = &target; }

  // Returns once nobody is inside.
  void close() {
    target_ = nullptr;
    while (inside_ != 0) {
      sched_yield();
    }
  }

  // In the child of a fork, those inside would never leave.
  template <Gate& gate>
  static void close_in_children() {
    [[maybe_unused]] static const int once = pthread_atfork(nullptr, nullptr, [] {
      gate.target_ = nullptr;
      gate.inside_ = 0;
    });
  }

  bool is_open() const { return target_.load(std::memory_order_relaxed) != nullptr; }

  // Calls `use(target)` unless the gate is closed.
  template <typename Use>
  void pass(Use use) {
    if (!is_open()) {
      return;
    }

    ++inside_;
    if (Target* target = target_) {
      use(*target);
    }
    --inside_;
  }

 private:
  alignas(64) std::atomic<Target*> target_ = nullptr;
  alignas(64) std::atomic<uint32_t> inside_ = 0;
};

}  // namespace hotlens::agent
