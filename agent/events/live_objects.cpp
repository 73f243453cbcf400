#include "agent/events/live_objects.h"

#include <algorithm>

#include "agent/jvm/attachment.h"

namespace hotlens::agent {
namespace {

// Reads the reference's slot, since the writer's thread cannot call JNI. HotSpot tags the lowest
// bits of a reference, and generational ZGC leaves its 16 bits of color in a null.
bool is_cleared(uint64_t weak_reference) {
  return peek(weak_reference & ~uint64_t{7}) >> 16 == 0;
}

bool is_cleared(jweak reference) {
  return is_cleared(reinterpret_cast<uint64_t>(reference));
}

// Zero if the JVM does not tell.
uint64_t find_collection_count(const Jvm& jvm) {
  const VmStructs structs = jvm.read_structs();
  const auto heap = structs.find("Universe::_collectedHeap");
  const auto offset = structs.find("CollectedHeap::_total_collections");
  return heap && offset ? peek(*heap) + *offset : 0;
}

}  // namespace

LiveObjects::LiveObjects(const SourceSetup& setup)
    : jvm_(setup.jvm),
      storage_(setup.storage),
      sink_(setup.sink),
      collection_count_address_(find_collection_count(setup.jvm)),
      inventory_({.kind = SampleKind::live_object,
                  .is_gone = [](uint64_t key) { return is_cleared(key); },
                  .age_of = [this](const Holding& holding) { return age_of(holding); }},
                 setup.options.memory_limit_bytes, setup.storage, setup.directory) {}

LiveObjects::~LiveObjects() {
  JNIEnv* jni = jni_of_current_thread(jvm_.vm);
  if (jni == nullptr) {
    return;
  }

  for (const uint64_t key : inventory_.take_all()) {
    jni->DeleteWeakGlobalRef(reinterpret_cast<jweak>(key));
  }
  for (const Canary& canary : canaries_) {
    jni->DeleteWeakGlobalRef(canary.reference);
  }
}

uint32_t LiveObjects::collections() const {
  // JVMTI reports the start and the end of each pause.
  return collection_count_address_ != 0 ? peek<uint32_t>(collection_count_address_)
                                        : jvm_.collections / 2;
}

size_t LiveObjects::count_tested_canaries() const {
  size_t count = canaries_.size();
  while (count > 0 && !is_cleared(canaries_[count - 1].reference)) {
    --count;
  }
  return count;
}

uint32_t LiveObjects::age_of(const Holding& holding) {
  const std::lock_guard lock(canary_mutex_);
  const size_t tested = count_tested_canaries();

  const bool is_tested = tested > 0 && holding.pauses <= canaries_[tested - 1].pauses;
  return is_tested ? std::max(collections() - holding.collections, 1U) : 0;
}

void LiveObjects::place_canary(JNIEnv* jni, uint32_t pauses) {
  jobject object = jni->NewByteArray(0);
  jweak reference = object != nullptr ? jni->NewWeakGlobalRef(object) : nullptr;
  jni->ExceptionClear();
  jni->DeleteLocalRef(object);
  if (reference == nullptr) {
    return;
  }

  // The newest that is gone speaks for all before it.
  std::vector<jweak> needless;
  std::unique_lock lock(canary_mutex_);
  for (size_t tested = count_tested_canaries(); tested > 1; --tested) {
    needless.push_back(canaries_.front().reference);
    canaries_.pop_front();
  }
  canaries_.push_back({pauses, reference});
  lock.unlock();

  for (jweak old : needless) {
    jni->DeleteWeakGlobalRef(old);
  }
}

void LiveObjects::follow(JNIEnv* jni, jobject object, const Occurrence& allocation,
                         bool records_allocation) {
  Holding holding = {.size = allocation.detail.size,
                     .scale = allocation.detail.scale,
                     .pauses = jvm_.collections,
                     .collections = collections()};
  if (last_canary_pauses_.exchange(holding.pauses) != holding.pauses) {
    place_canary(jni, holding.pauses);
  }

  const auto key = reinterpret_cast<uint64_t>(jni->NewWeakGlobalRef(object));
  std::vector<uint64_t> dropped = {key};

  // JNI may wait for a collection, so it is not called under the lease.
  if (const Storage::Lease lease(storage_); const auto sample = sink_.capture(lease, allocation)) {
    if (records_allocation) {
      lease.record(*sample);
    }
    if (key != 0) {
      holding.sample = *sample;
      holding.generation = lease.generation().number;
      dropped = inventory_.add(key, holding);
    }
  }

  for (const uint64_t reference : dropped) {
    jni->DeleteWeakGlobalRef(reinterpret_cast<jweak>(reference));
  }
}

}  // namespace hotlens::agent
