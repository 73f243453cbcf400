// Makes one stack out of what a sample holds: a call chain, branches, or registers and stack bytes.
#pragma once

#include "core/architecture.h"
#include "core/perf/sample_record.h"
#include "sources/perf_data/frame_list.h"
#include "sources/perf_data/machine.h"

namespace hotlens::perf_data {

// One for each worker.
class StackBuilder {
 public:
  // `live` is for the recorder, whose processes are still running.
  StackBuilder(Architecture architecture, LocationTable& locations, LiveCode* live = nullptr)
      : architecture_(architecture), live_(live), list_(locations, live) {}

  StackEnd build(const perf_event_attr& attribute, const perf::SampleRecord& sample,
                 const AddressSpaces& spaces);

  // Of the last stack, from the leaf to the root. Never empty.
  std::span<const StackFrame> frames() const { return list_.frames(); }
  size_t kernel_frame_count() const { return kernel_frame_count_; }

  // The stack pointer at the entry of the thread, if the last stack was unwound to there. Else
  // zero.
  uint64_t stack_top() const { return stack_top_; }

 private:
  // PERF_SAMPLE_CALLCHAIN holds runs of addresses, each after a marker of its context.
  struct ChainPart {
    size_t begin = 0;
    size_t end = 0;

    bool empty() const { return begin == end; }
  };

  struct Chain {
    ChainPart kernel;
    ChainPart user;
    bool is_at_limit = false;
  };

  static Chain split_chain(const perf_event_attr& attribute, const perf::SampleRecord& sample);

  void add_chain_part(const perf::SampleRecord& sample, ChainPart part);
  StackEnd add_user_frames(const perf_event_attr& attribute, const perf::SampleRecord& sample,
                           const Chain& chain);
  StackEnd unwind(const perf_event_attr& attribute, const perf::SampleRecord& sample,
                  const Chain& chain);
  StackEnd walk(int32_t pid, Registers& registers, const StackMemory& memory);
  void add_branches(const perf::SampleRecord& sample);
  void add_link_register(const perf_event_attr& attribute, const perf::SampleRecord& sample);
  void put_sampled_address_first(const perf::SampleRecord& sample);

  Architecture architecture_;
  LiveCode* live_;
  FrameList list_;
  size_t kernel_frame_count_ = 0;
  uint64_t stack_top_ = 0;
};

}  // namespace hotlens::perf_data
