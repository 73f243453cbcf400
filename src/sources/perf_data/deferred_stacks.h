// Joins the stacks of samples to the user's part, which the kernel reports in a later record. One
// such part serves all samples of a system call, however long that sleeps.
#pragma once

#include <span>
#include <vector>

#include "model/profile.h"

namespace hotlens::perf_data {

class DeferredStacks {
 public:
  struct Key {
    uint64_t cookie = 0;
    ThreadId thread = 0;

    size_t hash() const { return mix_bits(mix_bits(cookie) + thread); }
    friend bool operator==(const Key& left, const Key& right) = default;
  };

  // A place in a list of stacks, where one lacks its user's part.
  struct Gap {
    Key key;
    uint32_t index = 0;
    bool is_in_kernel = false;
  };

  explicit DeferredStacks(StackTree& tree) : tree_(tree) {}

  void add(Key key, StackId user_part) { user_parts_.try_emplace(key, user_part); }

  // A stack whose part never came stays as it is, marked as not captured.
  void fill(std::span<const Gap> gaps, std::span<StackId> stacks);

 private:
  StackId put_on(StackId base, StackId top);

  StackTree& tree_;
  HashMap<Key, StackId> user_parts_;
  std::vector<LocationId> frames_;
};

}  // namespace hotlens::perf_data
