// Interns sequences as a tree in which each node is its parent's sequence plus one key.
#pragma once

#include <cstdint>
#include <vector>

#include "support/hash_map.h"

namespace hotlens {

// A node's number is higher than its parent's, so one pass forwards visits parents first and one
// pass backwards visits children first. The first nodes are the roots.
class PrefixTree {
 public:
  using Node = uint32_t;
  static constexpr Node no_parent = UINT32_MAX;

  explicit PrefixTree(uint32_t root_count);

  size_t size() const { return entries_.size(); }
  bool is_root(Node node) const { return node < root_count_; }
  Node parent(Node node) const { return entries_[node].parent; }
  uint32_t key(Node node) const { return entries_[node].key; }

  // Finds or adds a child.
  Node child(Node parent, uint32_t key) {
    // Most nodes have one child, added right after them. That child needs no index entry.
    const Node next = parent + 1;
    if (next == entries_.size()) {
      return append({parent, key});
    }
    if (entries_[next].parent == parent && entries_[next].key == key) {
      return next;
    }
    return indexed_child({parent, key});
  }

  // Frees the index. No child can be added afterwards.
  void freeze() { index_ = {}; }

  // Replaces each key by new_keys[key], in a frozen tree.
  void renumber_keys(const std::vector<uint32_t>& new_keys);

 private:
  struct Entry {
    Node parent;
    uint32_t key;

    size_t hash() const { return mix_bits(pair_key(parent, key)); }
    friend bool operator==(const Entry& left, const Entry& right) = default;
  };

  Node append(Entry entry);
  Node indexed_child(Entry entry);

  uint32_t root_count_;
  std::vector<Entry> entries_;
  HashMap<Entry, Node> index_;
};

}  // namespace hotlens
