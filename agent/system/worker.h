// A background thread, and the bell that wakes it.
#pragma once

#include <pthread.h>

#include <atomic>
#include <cstdint>
#include <functional>

namespace hotlens::agent {

class Bell {
 public:
  // Safe in a signal handler.
  void ring();

  // Returns at the deadline, or as soon as the bell has rung since the last return.
  void wait_until(uint64_t deadline_ns);

 private:
  std::atomic<uint32_t> has_rung_ = 0;
};

class Worker {
 public:
  Worker() = default;
  Worker(const Worker&) = delete;
  ~Worker() { stop(); }

  bool start(const char* name, std::function<void()> body);

  // Waits for the body to return.
  void stop();

  // For the body. False once it should return.
  bool sleep_until(uint64_t deadline_ns);

  Bell& bell() { return bell_; }

 private:
  static void* run(void* worker);

  const char* name_ = "";
  std::function<void()> body_;
  pthread_t thread_ = {};
  bool is_running_ = false;
  std::atomic<bool> should_stop_ = false;
  Bell bell_;
};

}  // namespace hotlens::agent
