// Keeps the last few results of a costly function, for any number of threads.
#pragma once

#include <algorithm>
#include <list>
#include <memory>
#include <mutex>
#include <string>

#include "support/lazy.h"

namespace hotlens::views {

template <typename Value>
class RecentCache {
 public:
  using Pointer = std::shared_ptr<const Value>;

  explicit RecentCache(size_t capacity) : capacity_(capacity) {}

  // compute() returns a Pointer. Only those who want the same key wait for it.
  template <typename Compute>
  Pointer get(const std::string& key, Compute&& compute) const {
    return slot_for(key)->get(std::forward<Compute>(compute));
  }

 private:
  using Slot = std::shared_ptr<Lazy<Pointer>>;
  using Entry = std::pair<std::string, Slot>;

  Slot slot_for(const std::string& key) const {
    std::list<Entry> evicted;  // Freed after the lock is released.
    const std::lock_guard lock(mutex_);

    if (const auto found = std::ranges::find(entries_, key, &Entry::first);
        found != entries_.end()) {
      entries_.splice(entries_.begin(), entries_, found);
    } else {
      entries_.emplace_front(key, std::make_shared<Lazy<Pointer>>());
    }

    if (entries_.size() > capacity_) {
      evicted.splice(evicted.begin(), entries_, std::prev(entries_.end()));
    }
    return entries_.front().second;
  }

  size_t capacity_;
  mutable std::mutex mutex_;
  mutable std::list<Entry> entries_;  // The latest first.
};

}  // namespace hotlens::views
