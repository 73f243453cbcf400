// Values by thread id, which signal handlers look up while threads come and go.
#pragma once

#include <atomic>
#include <deque>
#include <vector>

namespace hotlens::agent {

// An id may have several entries. One thread at a time may add them.
template <typename Value>
class IdTable {
 public:
  struct Entry {
    std::atomic<int64_t> id = 0;  // Setting it to zero removes the entry.
    std::atomic<Value> value = {};
    Entry* next = nullptr;
  };

  explicit IdTable(size_t bucket_count) : buckets_(bucket_count) {}

  Entry& add(int64_t id, Value value) {
    std::atomic<Entry*>& bucket = buckets_[index_of(id)];
    Entry* entry = find_from(bucket, 0);

    if (entry == nullptr) {
      entry = &entries_.emplace_back();
      entry->next = bucket;
      bucket = entry;
    }
    entry->value = value;
    entry->id = id;
    return *entry;
  }

  // Both are safe in a signal handler, since entries are reused but never unlinked.
  Entry* find(int64_t id) const { return find_from(buckets_[index_of(id)], id); }
  static Entry* find_next(const Entry& entry, int64_t id) { return find_from(entry.next, id); }

 private:
  size_t index_of(int64_t id) const { return static_cast<uint64_t>(id) % buckets_.size(); }

  static Entry* find_from(Entry* entry, int64_t id) {
    while (entry != nullptr && entry->id != id) {
      entry = entry->next;
    }
    return entry;
  }

  std::vector<std::atomic<Entry*>> buckets_;
  std::deque<Entry> entries_;
};

}  // namespace hotlens::agent
