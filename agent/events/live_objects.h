// Follows sampled Java objects by weak references, and knows how many collections they survive.
#pragma once

#include <deque>

#include "agent/events/event_source.h"
#include "agent/events/inventory.h"

namespace hotlens::agent {

class LiveObjects {
 public:
  explicit LiveObjects(const SourceSetup& setup);
  LiveObjects(const LiveObjects&) = delete;
  ~LiveObjects();

  void follow(JNIEnv* jni, jobject object, const Occurrence& allocation, bool records_allocation);

  Inventory& inventory() { return inventory_; }

 private:
  // An object that nothing refers to. Once it is gone, a collection has had the chance to free
  // those that were allocated with it. A count of pauses cannot tell that: some collect nothing.
  struct Canary {
    uint32_t pauses;
    jweak reference;
  };

  void place_canary(JNIEnv* jni, uint32_t pauses);
  size_t count_tested_canaries() const;  // Up to the newest that is gone.
  uint32_t collections() const;
  uint32_t age_of(const Holding& holding);

  Jvm& jvm_;
  Storage& storage_;
  EventSink& sink_;
  uint64_t collection_count_address_;
  Inventory inventory_;

  std::mutex canary_mutex_;
  std::deque<Canary> canaries_;  // The oldest first.
  std::atomic<uint32_t> last_canary_pauses_ = UINT32_MAX;
};

}  // namespace hotlens::agent
