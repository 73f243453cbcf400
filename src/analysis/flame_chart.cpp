#include "analysis/flame_chart.h"

#include <algorithm>
#include <cmath>

namespace hotlens {
namespace {

using Node = CallTree::Node;

struct Pick {
  std::optional<StackId> stack;
  double distance = INFINITY;  // From the middle of the bin.
};

std::vector<Pick> pick_stacks(const Selection& selection, ThreadId thread, TimeBins bins) {
  const SampleColumns& columns = selection.profile().samples;
  const BinPlacer placer(selection.profile(), bins);
  std::vector<Pick> picks(bins.count);
  const std::vector<EventId>& events = selection.measures().front().events;
  const RowRange rows = rows_near(selection, bins);

  for (size_t sample = rows.first; sample < rows.end; ++sample) {
    if (columns.thread[sample] != thread || !selection.passes_filters(sample) ||
        std::ranges::count(events, columns.event[sample]) == 0) {
      continue;
    }

    const auto [start, end] = placer.extent_of(sample);
    const auto first = static_cast<size_t>(std::clamp<double>(start, 0, bins.count));
    for (size_t bin = first; bin < bins.count && static_cast<double>(bin) <= end; ++bin) {
      const double middle = static_cast<double>(bin) + 0.5;
      const double distance = std::max({start - middle, middle - end, 0.0});

      if (distance < picks[bin].distance) {
        picks[bin] = {columns.stack[sample], distance};
      }
    }
  }
  return picks;
}

std::vector<Node> path_to(const CallTree& tree, Node leaf) {
  std::vector<Node> path;
  for (Node node = leaf; node != CallTree::complete_root;) {
    path.push_back(node);
    node = tree.is_root(node) ? CallTree::complete_root : tree.parent(node);
  }

  std::ranges::reverse(path);
  return path;
}

}  // namespace

std::vector<ChartBox> chart_thread(const Selection& selection, const CallTree& tree,
                                   ThreadId thread, TimeBins bins, uint32_t most_depth) {
  const std::vector<Pick> picks = pick_stacks(selection, thread, bins);
  std::vector<ChartBox> boxes;
  std::vector<size_t> open;  // By depth: the box that reaches the previous bin.

  for (uint32_t bin = 0; bin < bins.count; ++bin) {
    std::vector<Node> path;
    if (picks[bin].stack) {
      path = path_to(tree, tree.node_of(*picks[bin].stack));
      path.resize(std::min<size_t>(path.size(), most_depth));
    }

    uint32_t depth = 0;
    for (; depth < std::min(path.size(), open.size()); ++depth) {
      if (boxes[open[depth]].key != tree.key(path[depth])) {
        break;
      }
      boxes[open[depth]].end_bin = bin + 1;
    }

    for (open.resize(depth); depth < path.size(); ++depth) {
      open.push_back(boxes.size());
      boxes.push_back({tree.key(path[depth]), tree.kind(path[depth]), depth, bin, bin + 1});
    }
  }
  return boxes;
}

}  // namespace hotlens
