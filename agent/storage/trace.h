// Collects the frames of one walk. All of it is safe in a signal handler.
#pragma once

#include <array>

#include "agent/storage/code_entries.h"
#include "agent/storage/storage.h"
#include "core/unwind/stack_end.h"

namespace hotlens::agent {

constexpr size_t deepest_stack = 65536;
constexpr size_t most_kernel_frames = 128;
constexpr size_t most_scopes = 512;

// Room for a walk, which would not fit on a thread's stack. Few of its pages are ever touched.
struct Workspace {
  std::array<EntryId, most_kernel_frames + deepest_stack + 1> frames;
  std::array<Scope, most_scopes> scopes;
  std::array<LineStart, most_lines + 1> lines;
  std::array<uint8_t, largest_method_entry> entry;
  std::array<uint32_t, most_scopes> scope_offsets;
  CaptureSpace capture;
};

class WorkspacePool {
 public:
  // Null if all are taken.
  Workspace* take();
  void give_back(Workspace* workspace);

 private:
  static constexpr size_t count = 256;

  Mapping memory_ = Mapping::zeroed(count * sizeof(Workspace));
  std::array<std::atomic<bool>, count> is_taken_ = {};
};

class Trace {
 public:
  Trace(Generation& generation, Workspace& workspace, size_t depth_limit);

  uint32_t generation() const { return generation_.number; }
  Workspace& workspace() const { return workspace_; }
  InternTable& entries() const { return generation_.entries; }
  Spool& code_spool() const { return generation_.code; }

  // These give zero if the storage is full, and so does whatever is made from a zero.
  EntryId intern_text(std::string_view text) const;
  EntryId intern_method(const MethodDescription& method) const;
  EntryId intern_frame(const Frame& frame, std::span<const Scope> scopes = {}) const;

  size_t size() const { return size_; }
  bool is_full() const { return size_ >= depth_limit_; }
  bool has_gap() const { return has_gap_; }
  EntryId operator[](size_t index) const { return user_frames()[index]; }

  void shrink_to(size_t size) { size_ = size; }
  void erase(size_t first, size_t last);

  // The caller of the frame that was added last. Ignored beyond the depth limit.
  void add(EntryId frame) {
    if (!is_full()) {
      user_frames()[size_++] = frame;
    }
  }

  void add_gap();
  void end(StackEnd end);

  // The stack with these kernel frames, leaf first, on top of it.
  EntryId intern_stack(std::span<const uint64_t> kernel_frames = {}) const;

 private:
  EntryId* user_frames() const { return workspace_.frames.data() + most_kernel_frames; }

  Generation& generation_;
  Workspace& workspace_;
  size_t depth_limit_;
  EntryId first_new_id_;
  size_t size_ = 0;
  bool has_gap_ = false;
};

}  // namespace hotlens::agent
