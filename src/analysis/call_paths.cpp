#include "analysis/call_paths.h"

#include "analysis/stack_mapping.h"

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
  const std::vector<uint32_t>& starts = loaded.resolution.frame_starts;

  const auto extend = [&](Node node, LocationId location) {
    for (uint32_t frame = starts[location]; frame < starts[location + 1]; ++frame) {
      node = nodes_.child(node, step_of_frame[frame]);
    }
    return node;
  };

  node_of_stack_ = map_nodes(
      loaded.profile.stacks, [](StackId) { return true; }, extend);
  nodes_.freeze();
}

}  // namespace hotlens
