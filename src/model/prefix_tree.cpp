#include "model/prefix_tree.h"

#include "support/error.h"

namespace hotlens {

PrefixTree::PrefixTree(uint32_t root_count)
    : root_count_(root_count), entries_(root_count, {no_parent, 0}) {}

PrefixTree::Node PrefixTree::append(Entry entry) {
  if (entries_.size() == no_parent) {
    throw Error("the stacks hold more than {} distinct frames", no_parent);
  }

  entries_.push_back(entry);
  return entries_.size() - 1;
}

PrefixTree::Node PrefixTree::indexed_child(Entry entry) {
  const auto [found, is_new] = index_.try_emplace(entry, entries_.size());
  return is_new ? append(entry) : found->second;
}

void PrefixTree::renumber_keys(const std::vector<uint32_t>& new_keys) {
  for (Node node = root_count_; node < entries_.size(); ++node) {
    entries_[node].key = new_keys[entries_[node].key];
  }
}

}  // namespace hotlens
