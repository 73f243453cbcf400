#include "fleet/named_stacks.h"

#include <algorithm>

namespace hotlens::fleet {

NamedStacks::NamedStacks(const LoadedProfile& loaded) : loaded_(loaded) {
  const Profile& profile = loaded.profile;
  const Resolution& resolution = loaded.resolution;

  std::vector<ContentHash> function_hashes;
  for (const Function& function : resolution.functions) {
    function_hashes.push_back(ContentHash()
                                  .add(profile.codes[function.code].name())
                                  .add(full_names_.emplace_back(function.full_name()))
                                  .add(function.name));
  }

  HashMap<int64_t, uint32_t> known;
  for (LocationId location = 0; location < profile.locations.size(); ++location) {
    const std::span<const Frame> chain = resolution.frames_of(location);

    for (const Frame& frame : chain) {
      const bool is_inlined = &frame != chain.data();
      ContentHash hash = function_hashes[frame.function];
      hash.add(resolution.files[frame.file]).add(frame.line).add(is_inlined ? 1 : 0);

      const auto [found, is_new] = known.try_emplace(hash.id(), frames_.size());
      if (is_new) {
        frames_.push_back({frame, is_inlined, hash.id()});
      }
      indexes_.push_back(found->second);
    }
  }

  for (StackId stack = 0; stack < profile.stacks.size(); ++stack) {
    if (profile.stacks.is_root(stack)) {
      hashes_.push_back(ContentHash().add(describe(StackTree::end_of_root(stack))));
      continue;
    }

    ContentHash hash = hashes_[profile.stacks.parent(stack)];
    for (const uint32_t index : frames_at(profile.stacks.key(stack))) {
      hash.add(frames_[index].id);
    }
    hashes_.push_back(hash);
  }
}

StackEnd NamedStacks::list_frames(StackId stack, std::vector<uint32_t>& indexes) const {
  const StackTree& stacks = loaded_.profile.stacks;
  indexes.clear();

  for (; !stacks.is_root(stack); stack = stacks.parent(stack)) {
    const std::span<const uint32_t> chain = frames_at(stacks.key(stack));
    indexes.insert(indexes.end(), chain.rbegin(), chain.rend());
  }

  std::ranges::reverse(indexes);
  return StackTree::end_of_root(stack);
}

std::span<const uint32_t> NamedStacks::frames_at(LocationId location) const {
  const std::vector<uint32_t>& starts = loaded_.resolution.frame_starts;
  return {indexes_.data() + starts[location], indexes_.data() + starts[location + 1]};
}

}  // namespace hotlens::fleet
