#include "analysis/call_paths.h"

#include <numeric>

namespace hotlens {

CallPaths::CallPaths(const LoadedProfile& loaded, Grouping grouping)
    : keys_(std::make_shared<FrameKeys>(Selection(loaded, {}, {}), grouping)) {
  const Resolution& resolution = loaded.resolution;
  HashMap<Step, uint32_t> step_ids;
  std::vector<uint32_t> step_of_frame;

  for (LocationId location = 0; location < loaded.profile.locations.size(); ++location) {
    const std::span<const Frame> frames = resolution.frames_of(location);

    for (size_t depth = 0; depth < frames.size(); ++depth) {
      const Frame& frame = frames[depth];
      const Code& code = loaded.profile.codes[resolution.functions[frame.function].code];
      const Step step = {keys_->keys_of(location)[depth], frame.function, kind_of(frame, code),
                         depth != 0};

      const auto [found, is_new] = step_ids.try_emplace(step, steps_.size());
      if (is_new) {
        steps_.push_back(step);
      }
      step_of_frame.push_back(found->second);
    }
  }

  add_stacks(loaded, step_of_frame);
}

void CallPaths::add_stacks(const LoadedProfile& loaded,
                           const std::vector<uint32_t>& step_of_frame) {
  const StackTree& stacks = loaded.profile.stacks;
  const std::vector<uint32_t>& starts = loaded.resolution.frame_starts;

  node_of_stack_.resize(stacks.size());
  std::iota(node_of_stack_.begin(), node_of_stack_.begin() + stack_end_count, 0);

  for (StackId stack = stack_end_count; stack < stacks.size(); ++stack) {
    const LocationId location = stacks.key(stack);
    Node node = node_of_stack_[stacks.parent(stack)];

    for (uint32_t frame = starts[location]; frame < starts[location + 1]; ++frame) {
      node = nodes_.child(node, step_of_frame[frame]);
    }
    node_of_stack_[stack] = node;
  }
  nodes_.freeze();
}

}  // namespace hotlens
