// The selected stacks frame by frame, for formats that keep more than a name of each.
#pragma once

#include "analysis/frame_keys.h"

namespace hotlens {

// Unlike a CallTree, it keeps apart the frames of different locations. Inlined, folded and
// recursive frames are as the selection wants them.
class FrameStacks {
 public:
  using Node = PrefixTree::Node;

  // One frame of one location.
  struct Site {
    LocationId location = 0;
    uint32_t inline_depth = 0;
    Frame frame;
    Key row = 0;  // Equal for the frames that a report shows as one function.
  };

  explicit FrameStacks(const Selection& selection);

  // Parents come first. There is a root for each way that a walk can end.
  size_t size() const { return nodes_.size(); }
  bool is_root(Node node) const { return nodes_.is_root(node); }
  Node parent(Node node) const { return nodes_.parent(node); }
  uint32_t site_of(Node node) const { return nodes_.key(node); }
  Node node_of(StackId stack) const { return node_of_stack_[stack]; }

  // Some of them may be in no selected stack.
  const std::vector<Site>& sites() const { return sites_; }

  // By Key. The first are the names of the roots.
  const std::vector<Label>& rows() const { return keys_.labels(); }

  // The name of a whole stack's root shows only if all its frames were folded away.
  static bool shows_root(Node root, Node leaf) { return root != 0 || leaf == 0; }

 private:
  FrameKeys keys_;
  std::vector<Site> sites_;
  PrefixTree nodes_{stack_end_count};
  std::vector<Node> node_of_stack_;
};

// The name that an export gives to a row's function, safe to print.
std::string exported_name(const Selection& selection, const Label& row, bool is_full);

}  // namespace hotlens
