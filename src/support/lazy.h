// A value that the first thread to want it computes, while any others wait.
#pragma once

#include <atomic>
#include <mutex>
#include <optional>

namespace hotlens {

template <typename Value>
class Lazy {
 public:
  template <typename Compute>
  const Value& get(Compute&& compute) const {
    if (!is_ready()) {
      const std::lock_guard lock(mutex_);
      if (!value_) {
        value_.emplace(compute());
        is_ready_.store(true, std::memory_order_release);
      }
    }
    return *value_;
  }

  bool is_ready() const { return is_ready_.load(std::memory_order_acquire); }

 private:
  mutable std::mutex mutex_;
  mutable std::atomic<bool> is_ready_ = false;
  mutable std::optional<Value> value_;
};

}  // namespace hotlens
