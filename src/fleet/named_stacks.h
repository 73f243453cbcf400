// A profile's stacks as lists of named frames, with ids that depend on nothing but those names.
#pragma once

#include <span>
#include <vector>

#include "fleet/content_hash.h"
#include "sources/loaded_profile.h"

namespace hotlens::fleet {

struct NamedFrame {
  Frame frame;
  bool is_inlined = false;
  int64_t id = 0;
};

class NamedStacks {
 public:
  explicit NamedStacks(const LoadedProfile& loaded);

  const std::vector<NamedFrame>& frames() const { return frames_; }
  const std::string& full_name(FunctionId function) const { return full_names_[function]; }

  // Stacks that differ only in their addresses have one id.
  int64_t id_of(StackId stack) const { return hashes_[stack].id(); }

  // Fills in the indexes of the stack's frames, from the root on, and returns why its walk ended.
  StackEnd list_frames(StackId stack, std::vector<uint32_t>& indexes) const;

 private:
  std::span<const uint32_t> frames_at(LocationId location) const;

  const LoadedProfile& loaded_;
  std::vector<std::string> full_names_;
  std::vector<NamedFrame> frames_;
  std::vector<uint32_t> indexes_;  // For each of the Resolution's frames.
  std::vector<ContentHash> hashes_;
};

}  // namespace hotlens::fleet
