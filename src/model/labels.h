// Pairs of a key and a value that samples carry, such as the endpoint of a request.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/prefix_tree.h"

namespace hotlens {

using LabelId = uint32_t;  // One key with one value.
using LabelSetId = PrefixTree::Node;

constexpr LabelSetId no_labels = 0;
constexpr LabelId absent_label = UINT32_MAX;

struct SampleLabel {
  std::string key;
  std::string value;
};

// A set is another set plus one label, which hides any earlier one with its key.
class LabelTable {
 public:
  LabelId intern(std::string_view key, std::string_view value);

  LabelSetId with(LabelSetId set, LabelId label) { return sets_.child(set, label); }
  LabelSetId with(LabelSetId set, std::string_view key, std::string_view value) {
    return with(set, intern(key, value));
  }

  // Adds each set of another table on top of `base`. The result goes by the other's LabelSetId.
  std::vector<LabelSetId> adopt(const LabelTable& other, LabelSetId base = no_labels);

  size_t label_count() const { return labels_.size(); }
  size_t set_count() const { return sets_.size(); }
  const SampleLabel& operator[](LabelId label) const { return labels_[label]; }

  // Both are in the order of the keys.
  std::vector<std::string> keys() const;
  std::vector<LabelId> labels_of(LabelSetId set) const;

  // By LabelSetId: its label with this key, or `absent_label`.
  std::vector<LabelId> find_in_each_set(std::string_view key) const;

 private:
  std::vector<SampleLabel> labels_;
  HashMap<std::string, HashMap<std::string, LabelId>> ids_;
  PrefixTree sets_{1};
};

}  // namespace hotlens
