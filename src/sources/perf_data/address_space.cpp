#include "sources/perf_data/address_space.h"

#include <utility>

namespace hotlens::perf_data {

// A node of a treap: a search tree by address that is also a heap by a hash of the address, which
// keeps it balanced. A change copies the nodes on its path.
struct AddressSpace::Node {
  Mapping mapping;
  std::shared_ptr<const Node> lower;
  std::shared_ptr<const Node> higher;
};

namespace {

using Node = AddressSpace::Node;
using Tree = std::shared_ptr<const Node>;

Tree make_node(const Mapping& mapping, Tree lower = nullptr, Tree higher = nullptr) {
  return std::make_shared<const Node>(Node{mapping, std::move(lower), std::move(higher)});
}

uint64_t priority(const Tree& tree) {
  return mix_bits(mix_bits(tree->mapping.range.start.value));
}

// All of `lower` lies below all of `higher`.
Tree join(const Tree& lower, const Tree& higher) {
  if (!lower || !higher) {
    return lower ? lower : higher;
  }
  if (priority(lower) > priority(higher)) {
    return make_node(lower->mapping, lower->lower, join(lower->higher, higher));
  }
  return make_node(higher->mapping, join(lower, higher->lower), higher->higher);
}

// Into the mappings that start below the address, and the rest.
std::pair<Tree, Tree> split(const Tree& tree, RuntimeAddress address) {
  if (!tree) {
    return {};
  }
  if (tree->mapping.range.start < address) {
    auto [lower, higher] = split(tree->higher, address);
    return {make_node(tree->mapping, tree->lower, std::move(lower)), std::move(higher)};
  }

  auto [lower, higher] = split(tree->lower, address);
  return {std::move(lower), make_node(tree->mapping, std::move(higher), tree->higher)};
}

const Mapping* find_overlap(const Tree& tree, RuntimeAddress first, RuntimeAddress last) {
  for (const Node* node = tree.get(); node != nullptr;) {
    if (last < node->mapping.range.start) {
      node = node->lower.get();
    } else if (first >= node->mapping.range.end) {
      node = node->higher.get();
    } else {
      return &node->mapping;
    }
  }
  return nullptr;
}

// Like split(), but a mapping that spans the address is cut in two.
std::pair<Tree, Tree> cut(const Tree& tree, RuntimeAddress address) {
  auto [lower, higher] = split(tree, address);

  if (const Mapping* spanning = find_overlap(lower, address, address)) {
    Mapping head = *spanning;
    Mapping tail = *spanning;
    head.range.end = address;
    tail.range.start = address;
    tail.offset = spanning->offset_of(address);

    lower = join(split(lower, head.range.start).first, make_node(head));
    higher = join(make_node(tail), higher);
  }
  return {lower, higher};
}

Tree replace(const Tree& tree, RuntimeRange range, const Tree& replacement) {
  const auto [lower, rest] = cut(tree, range.start);
  return join(join(lower, replacement), cut(rest, range.end).second);
}

Tree with_modules(const Tree& tree, ModuleList modules) {
  if (!tree) {
    return tree;
  }

  Mapping mapping = tree->mapping;
  mapping.module = modules[mapping.code].get();
  Tree lower = with_modules(tree->lower, modules);
  Tree higher = with_modules(tree->higher, modules);

  const bool is_same =
      mapping.module == tree->mapping.module && lower == tree->lower && higher == tree->higher;
  return is_same ? tree : make_node(mapping, std::move(lower), std::move(higher));
}

}  // namespace

const Mapping* AddressSpace::find(RuntimeAddress address) const {
  return find_overlap(root_, address, address);
}

void AddressSpace::map(const Mapping& mapping) {
  if (mapping.range.start < mapping.range.end) {
    root_ = replace(root_, mapping.range, make_node(mapping));
  }
}

void AddressSpace::unmap(RuntimeRange range) {
  if (range.start < range.end &&
      find_overlap(root_, range.start, {range.end.value - 1}) != nullptr) {
    root_ = replace(root_, range, nullptr);
  }
}

void AddressSpace::renew_modules(ModuleList modules) {
  root_ = with_modules(root_, modules);
}

}  // namespace hotlens::perf_data
