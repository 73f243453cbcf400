#include "exchange/frame_stacks.h"

#include "analysis/stack_mapping.h"
#include "support/terminal.h"

namespace hotlens {

FrameStacks::FrameStacks(const Selection& selection) : keys_(selection, Grouping::function) {
  const Profile& profile = selection.profile();
  std::vector<uint32_t> first_sites = {0};

  for (LocationId location = 0; location < profile.locations.size(); ++location) {
    const std::span<const Frame> frames = selection.frames_of(location);
    const Key* row = keys_.keys_of(location).data();

    for (uint32_t depth = 0; depth < frames.size(); ++depth) {
      if (!selection.is_folded(frames[depth].function)) {
        sites_.push_back({location, depth, frames[depth], *row++});
      }
    }
    first_sites.push_back(sites_.size());
  }

  const auto extend = [&](Node node, LocationId location) {
    for (uint32_t site = first_sites[location]; site < first_sites[location + 1]; ++site) {
      const bool is_repeat = !is_root(node) && sites_[site_of(node)].row == sites_[site].row;
      node = nodes_.child(is_repeat && selection.collapses_recursion() ? parent(node) : node, site);
    }
    return node;
  };

  node_of_stack_ = map_selected_stacks(selection, extend);
  nodes_.freeze();
}

std::string exported_name(const Selection& selection, const Label& row, bool is_full) {
  return printable(is_full && row.function
                       ? selection.resolution().functions[*row.function].full_name()
                       : row.name);
}

}  // namespace hotlens
