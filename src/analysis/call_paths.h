// All stacks of a profile, merged as far as no filter could tell them apart. Merging is the slow
// step, so a user who tries one filter after another pays for it once.
#pragma once

#include <memory>

#include "analysis/frame_keys.h"
#include "analysis/frame_kind.h"

namespace hotlens {

class CallPaths {
 public:
  using Node = PrefixTree::Node;

  struct Step {
    Key key = 0;
    FunctionId function = 0;
    FrameKind kind = FrameKind::unknown;
    bool is_inlined = false;

    size_t hash() const { return mix_bits(pair_key(key, function * 16 + static_cast<int>(kind))); }
    friend bool operator==(const Step& left, const Step& right) = default;
  };

  CallPaths(const LoadedProfile& loaded, Grouping grouping);

  const std::shared_ptr<const FrameKeys>& keys() const { return keys_; }
  const std::vector<Step>& steps() const { return steps_; }

  // Its roots are those of the stacks, and its keys are indexes of steps.
  const PrefixTree& nodes() const { return nodes_; }
  Node node_of(StackId stack) const { return node_of_stack_[stack]; }

 private:
  void add_stacks(const LoadedProfile& loaded, const std::vector<uint32_t>& step_of_frame);

  std::shared_ptr<const FrameKeys> keys_;
  std::vector<Step> steps_;
  PrefixTree nodes_{stack_end_count};
  std::vector<Node> node_of_stack_;
};

}  // namespace hotlens
