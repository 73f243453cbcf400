// An append-only set of byte strings that signal handlers fill without a lock.
#pragma once

#include <atomic>

#include "agent/system/handles.h"

namespace hotlens::agent {

// Equal contents of one type have the same id. Zero is no entry.
using EntryId = uint32_t;

// storage/entries.h has the layout of each.
enum class EntryType : uint8_t { text, method, blob, frame, stack, label, label_set };

uint64_t hash_of(Bytes content);

class InternTable {
 public:
  explicit InternTable(size_t capacity_bytes);

  bool is_mapped() const { return static_cast<bool>(memory_); }
  size_t used_bytes() const { return used_bytes_.load(std::memory_order_relaxed); }

  // Zero if the table is full.
  EntryId intern(EntryType type, Bytes content);

  // For content that seldom repeats, and so is not looked up.
  EntryId add(Bytes content) { return allocate(0, content); }

  // Each starts to load what intern() or add() will need.
  void prefetch_bucket(Bytes content) const { __builtin_prefetch(&bucket_of(hash_of(content))); }
  void prefetch_room() const;

  // The entries that are added from now on have this id or a higher one.
  EntryId next_id() const;

  template <typename Value>
  EntryId intern_value(EntryType type, const Value& value) {
    static_assert(std::has_unique_object_representations_v<Value>, "padding would spoil the hash");
    return intern(type, {reinterpret_cast<const uint8_t*>(&value), sizeof value});
  }

  // The content is aligned to eight bytes.
  Bytes operator[](EntryId id) const;

  bool holds(const void* address) const {
    return reinterpret_cast<uint64_t>(address) - reinterpret_cast<uint64_t>(memory_.data()) <
           memory_.size();
  }

  // The value that the content begins with.
  template <typename Value>
  Value get(EntryId id) const {
    return load<Value>((*this)[id].data());
  }

  // A word beside each entry, at first zero, for the one thread that reads the table.
  uint32_t& note(EntryId id) { return header(id).note; }

  // Nobody else may be using the table.
  void clear();

 private:
  struct Header {
    EntryId next;  // In the same bucket.
    uint32_t hash_and_type;
    uint32_t size;
    uint32_t note;
  };

  EntryId& bucket_of(uint64_t hash) const {
    return memory_.as<EntryId>()[hash & (bucket_count_ - 1)];
  }

  Header& header(EntryId id) const;
  EntryId find(EntryId first, EntryId last, uint32_t hash_and_type, Bytes content) const;
  EntryId allocate(uint32_t hash_and_type, Bytes content);

  size_t bucket_count_;
  Mapping memory_;  // The buckets, then the entries.
  std::atomic<size_t> used_bytes_ = 0;
};

}  // namespace hotlens::agent
