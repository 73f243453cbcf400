// Samples allocations of native memory, and follows them until they are freed.
#pragma once

#include "agent/events/event_source.h"
#include "agent/events/inventory.h"

namespace hotlens::agent {

// Says quickly that a block was not sampled, which is the answer for nearly every free.
class AddressFilter {
 public:
  bool may_hold(uint64_t address) const {
    return counts_[index_of(address)].load(std::memory_order_relaxed) != 0;
  }

  void add(uint64_t address) { ++counts_[index_of(address)]; }
  void remove(uint64_t address) { --counts_[index_of(address)]; }

 private:
  static constexpr unsigned index_bits = 17;

  // Neighbours share a cache line.
  static size_t index_of(uint64_t address) {
    return (address >> 4 ^ address >> (4 + index_bits)) % (size_t{1} << index_bits);
  }

  std::array<std::atomic<uint16_t>, size_t{1} << index_bits> counts_ = {};
};

// None of it calls a function of the C library that allocates.
class NativeMemory {
 public:
  enum class Form : uint8_t { block, mapping };

  NativeMemory(const SourceSetup& setup, AddressFilter& filter);
  NativeMemory(const NativeMemory&) = delete;
  ~NativeMemory();

  void note_allocation(Form form, std::string_view function, const EventDetail& detail);

  // Call this before the memory is freed, since another thread may get it right afterwards.
  std::optional<Holding> note_free(uint64_t address);

  // Or give the time before the call that has freed it.
  void note_unmap(uint64_t address, uint64_t size, uint64_t time_ns);

  // After a realloc that has failed.
  void undo_free(uint64_t address, const Holding& holding);

  // The C library allocates on behalf of the agent's own thread, too.
  void ignore_current_thread() { ignored_thread_ = pthread_self(); }

  Inventory* inventory() { return inventory_ ? &*inventory_ : nullptr; }

 private:
  void hold(uint64_t key, const Holding& holding);
  void forget(const std::vector<uint64_t>& keys);

  Storage& storage_;
  EventSink& sink_;
  AddressFilter& filter_;
  std::optional<Inventory> inventory_;
  std::atomic<pthread_t> ignored_thread_ = {};
};

}  // namespace hotlens::agent
