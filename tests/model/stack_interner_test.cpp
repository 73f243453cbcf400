#include "model/stack_interner.h"

#include <gtest/gtest.h>

#include <map>
#include <random>

namespace hotlens {
namespace {

using Stack = std::pair<StackEnd, std::vector<LocationId>>;

Stack read_back(const StackTree& tree, StackId stack) {
  std::vector<LocationId> locations;

  for (; !tree.is_root(stack); stack = tree.parent(stack)) {
    locations.insert(locations.begin(), tree.key(stack));
  }
  return {StackTree::end_of_root(stack), locations};
}

TEST(StackInterner, EqualStacksAndOnlyThoseShareAnId) {
  std::mt19937 random(1);
  StackTree tree;
  StackInterner interner(tree);
  std::map<Stack, StackId> ids;

  for (int round = 0; round < 5000; ++round) {
    Stack stack = {static_cast<StackEnd>(random() % stack_end_count),
                   std::vector<LocationId>(random() % 7)};
    for (LocationId& location : stack.second) {
      location = random() % 3;
    }

    const StackId id = interner.intern(stack.first, stack.second, random() % 200);
    ASSERT_EQ(ids.try_emplace(stack, id).first->second, id);
    ASSERT_EQ(read_back(tree, id), stack);
  }
}

}  // namespace
}  // namespace hotlens
