// The constants of one chunk. Each is written once, in the first checkpoint after its first use.
#pragma once

#include <deque>
#include <unordered_set>

#include "agent/output/code_names.h"
#include "agent/output/metadata.h"
#include "agent/storage/thread_directory.h"
#include "core/unwind/stack_end.h"

namespace hotlens::agent {

// What the counters want to know about a stack.
struct StackFlaws {
  StackEnd end = StackEnd::complete;
  bool has_gap = false;
  bool has_unloaded = false;
};

// The key of a stack or a method is its id in the intern table, whose notes this class uses.
class ConstantPools {
 public:
  ConstantPools(InternTable& entries, CodeNames& names, ThreadDirectory& threads);

  StackFlaws use_stack(EntryId stack);
  void use_labels(EntryId labels);
  void use_thread(uint32_t serial);
  void update_renamed_threads();

  size_t pending_bytes() const { return stacks_.entries.size() + labels_.entries.size(); }

  // Appends the count of pools and the constants that are new.
  void take_pending(jfr::Encoder& out);

 private:
  struct Pool {
    jfr::Encoder& add(uint64_t key);

    JfrType type;
    uint32_t count = 0;
    jfr::Encoder entries;
  };

  // The StackFrames for one physical frame, ready to be copied into each stack that has it.
  struct EncodedFrame {
    uint32_t offset = 0;
    uint16_t size = 0;
    uint16_t count = 0;
    StackFlaws flaws;
  };

  const EncodedFrame& use_frame(EntryId id);
  void encode_java(const Frame& frame, std::span<const Scope> scopes, EncodedFrame& encoded);
  void encode_other(EntryId id, const Frame& frame, EncodedFrame& encoded);
  void put_stack_frame(EntryId method, int32_t line, int32_t bytecode_index, JfrFrameType type);

  void add_method(EntryId key, const MethodDescription& method);
  uint64_t use_symbol(std::string_view text);
  uint64_t use_class(std::string_view name);
  uint64_t use_module(const Module& module);
  void add_thread(uint32_t serial);

  InternTable& entries_;
  CodeNames& names_;
  ThreadDirectory& directory_;

  Pool frame_types_ = {JfrType::frame_type};
  Pool thread_states_ = {JfrType::thread_state};
  Pool symbols_ = {JfrType::symbol};
  Pool classes_ = {JfrType::java_class};
  Pool methods_ = {JfrType::method};
  Pool modules_ = {JfrType::module};
  Pool code_ = {JfrType::code};
  Pool labels_ = {JfrType::sample_label};
  Pool threads_ = {JfrType::thread};
  Pool stacks_ = {JfrType::stack_trace};

  std::deque<std::string> symbol_texts_;
  std::unordered_map<std::string_view, uint64_t> symbol_keys_;
  std::unordered_set<uint64_t> used_classes_;
  std::unordered_set<uint64_t> used_modules_;
  std::unordered_set<uint32_t> used_threads_;
  std::vector<EncodedFrame> encoded_frames_;
  jfr::Encoder frame_bytes_;
};

}  // namespace hotlens::agent
