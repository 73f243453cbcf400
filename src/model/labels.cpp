#include "model/labels.h"

#include <algorithm>

namespace hotlens {

LabelId LabelTable::intern(std::string_view key, std::string_view value) {
  const auto [found, is_new] =
      ids_[std::string(key)].try_emplace(std::string(value), labels_.size());

  if (is_new) {
    labels_.push_back({std::string(key), std::string(value)});
  }
  return found->second;
}

std::vector<LabelSetId> LabelTable::adopt(const LabelTable& other, LabelSetId base) {
  std::vector<LabelId> own_labels;
  own_labels.reserve(other.label_count());
  for (const SampleLabel& label : other.labels_) {
    own_labels.push_back(intern(label.key, label.value));
  }

  std::vector<LabelSetId> own_sets(other.set_count(), base);
  for (LabelSetId set = no_labels + 1; set < own_sets.size(); ++set) {
    own_sets[set] = with(own_sets[other.sets_.parent(set)], own_labels[other.sets_.key(set)]);
  }
  return own_sets;
}

std::vector<std::string> LabelTable::keys() const {
  std::vector<std::string> keys;
  for (const auto& entry : ids_) {
    keys.push_back(entry.first);
  }

  std::ranges::sort(keys);
  return keys;
}

std::vector<LabelId> LabelTable::labels_of(LabelSetId set) const {
  std::vector<LabelId> latest_first;
  for (; set != no_labels; set = sets_.parent(set)) {
    latest_first.push_back(sets_.key(set));
  }

  const auto key_of = [this](LabelId label) -> std::string_view { return labels_[label].key; };
  std::ranges::stable_sort(latest_first, {}, key_of);

  const auto share_key = [&](LabelId left, LabelId right) { return key_of(left) == key_of(right); };
  latest_first.erase(std::unique(latest_first.begin(), latest_first.end(), share_key),
                     latest_first.end());
  return latest_first;
}

std::vector<LabelId> LabelTable::find_in_each_set(std::string_view key) const {
  std::vector<LabelId> found(set_count(), absent_label);

  for (LabelSetId set = no_labels + 1; set < found.size(); ++set) {
    const LabelId added = sets_.key(set);
    found[set] = labels_[added].key == key ? added : found[sets_.parent(set)];
  }
  return found;
}

}  // namespace hotlens
