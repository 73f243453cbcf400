// The one way from an allocation, a wait or a transfer into the storage.
#pragma once

#include "agent/events/jvmti_stacks.h"
#include "agent/samplers/sampler.h"
#include "agent/storage/event_detail.h"

namespace hotlens::agent {

// Where a stack begins.
enum class Leaf : uint8_t {
  java,    // At the last Java method, if the thread has one.
  native,  // At the function that has called into the agent.
};

struct Occurrence {
  SampleKind kind;
  uint64_t start_ns;
  std::string_view subject;
  EventDetail detail;
  Leaf leaf = Leaf::java;
};

class EventSink {
 public:
  // The sampler must outlive it.
  EventSink(const SamplerSetup& setup, Sampler& sampler);

  // These two run on the thread that it occurred on, and take its stack and labels.
  void record(const Occurrence& occurrence);
  std::optional<Sample> capture(const Storage::Lease& lease, const Occurrence& occurrence);

  uint32_t current_thread();

  // False if stacks come from JVMTI, which native code cannot call at just any time.
  bool walks_by_itself() const { return stacks_ != nullptr; }

  void maintain() { jvmti_stacks_.forget_threads(); }

 private:
  std::optional<EntryId> walk(const Storage::Lease& lease, Leaf leaf);
  bool has_java_frames(uint64_t vm_thread) const;

  Jvm& jvm_;
  Storage& storage_;
  ThreadDirectory& directory_;
  Sampler& sampler_;
  StackSource* stacks_;
  JvmtiStacks jvmti_stacks_;
  const Module* agent_;
};

}  // namespace hotlens::agent
