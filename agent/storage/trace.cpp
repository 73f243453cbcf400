#include "agent/storage/trace.h"

#include <sched.h>

#include <algorithm>

namespace hotlens::agent {

Workspace* WorkspacePool::take() {
  // Each CPU begins its search elsewhere, and so mostly finds the workspace that it has cached.
  const auto first = static_cast<size_t>(sched_getcpu());

  for (size_t probe = 0; probe < count && memory_; ++probe) {
    const size_t index = (first + probe) % count;
    if (!is_taken_[index].exchange(true, std::memory_order_acquire)) {
      return memory_.as<Workspace>() + index;
    }
  }
  return nullptr;
}

void WorkspacePool::give_back(Workspace* workspace) {
  is_taken_[workspace - memory_.as<Workspace>()].store(false, std::memory_order_release);
}

Trace::Trace(Generation& generation, Workspace& workspace, size_t depth_limit)
    : generation_(generation),
      workspace_(workspace),
      depth_limit_(depth_limit),
      first_new_id_(generation.entries.next_id()) {
  generation.entries.prefetch_room();
  generation.samples.prefetch_room();
}

EntryId Trace::intern_text(std::string_view text) const {
  return generation_.entries.intern(EntryType::text, as_bytes(text));
}

EntryId Trace::intern_method(const MethodDescription& method) const {
  return generation_.entries.intern(EntryType::method, method.encode(workspace_.entry));
}

EntryId Trace::intern_frame(const Frame& frame, std::span<const Scope> scopes) const {
  const bool lacks_name = frame.kind == FrameKind::stub && frame.owner == 0;
  if (lacks_name || std::ranges::find(scopes, 0, &Scope::method) != scopes.end()) {
    return 0;
  }

  uint8_t* const start = workspace_.entry.data();
  uint8_t* end = std::ranges::copy(bytes_of(std::span(&frame, 1)), start).out;
  end = std::ranges::copy(bytes_of(scopes), end).out;
  return generation_.entries.intern(EntryType::frame, {start, end});
}

void Trace::erase(size_t first, size_t last) {
  std::copy(user_frames() + last, user_frames() + size_, user_frames() + first);
  size_ -= last - first;
}

void Trace::add_gap() {
  has_gap_ = true;
  add(intern_frame({.kind = FrameKind::gap}));
}

void Trace::end(StackEnd end) {
  if (end != StackEnd::complete) {
    user_frames()[size_++] =
        intern_frame({.kind = FrameKind::incomplete, .owner = static_cast<uint32_t>(end)});
  }
}

EntryId Trace::intern_stack(std::span<const uint64_t> kernel_frames) const {
  const size_t kernel_count = std::min(kernel_frames.size(), most_kernel_frames);
  const std::span<EntryId> frames(user_frames() - kernel_count, kernel_count + size_);

  for (size_t index = 0; index < kernel_count; ++index) {
    const AddressRole role = index == 0 ? AddressRole::instruction : AddressRole::return_address;
    frames[index] =
        intern_frame({.kind = FrameKind::kernel, .role = role, .address = kernel_frames[index]});
  }

  if (std::ranges::find(frames, 0) != frames.end()) {
    return 0;
  }

  // A stack whose leaf is new cannot be in the table, and will seldom come again.
  const Bytes content = bytes_of<EntryId>(frames);
  return !frames.empty() && frames.front() >= first_new_id_
             ? generation_.entries.add(content)
             : generation_.entries.intern(EntryType::stack, content);
}

}  // namespace hotlens::agent
