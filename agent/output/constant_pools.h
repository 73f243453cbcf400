// The constants of one chunk. Each is written once, in the first checkpoint after its first use.
#pragma once

#include <unordered_set>

#include "agent/output/code_pools.h"
#include "agent/storage/thread_directory.h"
#include "core/unwind/stack_end.h"

namespace hotlens::agent {

// What the counters want to know about a stack.
struct StackFlaws {
  StackEnd end = StackEnd::complete;
  bool has_gap = false;
  bool has_unloaded = false;
};

// The key of a stack is its id in the intern table, whose notes this class uses.
class ConstantPools {
 public:
  ConstantPools(InternTable& entries, CodeNames& names, ThreadDirectory& threads);
  ConstantPools(const ConstantPools&) = delete;

  StackFlaws use_stack(EntryId stack);
  void add_content(const BlobContent& content) { code_.add_content(content); }
  uint64_t use_class(std::string_view name) { return methods_.use_class(name); }
  void use_labels(EntryId labels);
  void use_thread(uint32_t serial);
  void update_renamed_threads();

  size_t pending_bytes() const {
    return stacks_.entries.size() + labels_.entries.size() + code_.pending_bytes();
  }

  // Appends the count of pools and the constants that are new.
  void take_pending(jfr::Encoder& out);

 private:
  // The StackFrames for one physical frame, ready to be copied into each stack that has it.
  struct EncodedFrame {
    uint32_t offset = 0;
    uint16_t size = 0;
    uint16_t count = 0;
    uint32_t site = 0;
    StackFlaws flaws;
  };

  const EncodedFrame& use_frame(EntryId id);
  void encode_java(const Frame& frame, std::span<const Scope> scopes, EncodedFrame& encoded);
  void encode_other(EntryId id, const Frame& frame, EncodedFrame& encoded);
  void put_stack_frame(EntryId method, int32_t line, int32_t bytecode_index, JfrFrameType type);

  void add_code_stack(EntryId stack, std::span<const EncodedFrame> frames);
  void add_thread(uint32_t serial);

  InternTable& entries_;
  ThreadDirectory& directory_;
  MethodPools methods_;
  CodePools code_;

  Pool frame_types_ = {JfrType::frame_type};
  Pool thread_states_ = {JfrType::thread_state};
  Pool labels_ = {JfrType::sample_label};
  Pool label_sets_ = {JfrType::label_set};
  Pool threads_ = {JfrType::thread};
  Pool stacks_ = {JfrType::stack_trace};
  Pool code_stacks_ = {JfrType::code_stack};

  std::unordered_set<uint32_t> used_threads_;
  std::vector<EncodedFrame> encoded_frames_;
  std::vector<EncodedFrame> stack_frames_;  // Of the stack that is being written.
  jfr::Encoder frame_bytes_;
  jfr::Encoder sites_;
};

}  // namespace hotlens::agent
