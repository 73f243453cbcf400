#include "sources/perf_data/deferred_stacks.h"

namespace hotlens::perf_data {

void DeferredStacks::fill(std::span<const Gap> gaps, std::span<StackId> stacks) {
  for (const Gap& gap : gaps) {
    const auto found = user_parts_.find(gap.key);
    if (found == user_parts_.end()) {
      continue;
    }

    // A sample in user space has its own leaf, which for a precise event is the truer one.
    const StackId base = gap.is_in_kernel ? found->second : tree_.parent(found->second);
    stacks[gap.index] = put_on(base, stacks[gap.index]);
  }
}

StackId DeferredStacks::put_on(StackId base, StackId top) {
  for (; !tree_.is_root(top); top = tree_.parent(top)) {
    frames_.push_back(tree_.key(top));
  }
  for (; !frames_.empty(); frames_.pop_back()) {
    base = tree_.child(base, frames_.back());
  }
  return base;
}

}  // namespace hotlens::perf_data
