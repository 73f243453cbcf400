// Finds the things of one side again on the other, by their names and then by looser names.
#pragma once

#include <string>
#include <vector>

#include "analysis/diff/run.h"

namespace hotlens::diff {

class Pairing {
 public:
  using Item = uint32_t;

  // Things with equal first names are one item. Further names go from the strictest to the loosest.
  Item add(Side side, std::vector<std::string> names);

  // Joins two items that each lack a partner, wherever they alone share one of the looser names.
  void pair_the_rest();

  void join(Item before, Item after);
  bool is_only_on(Item item, Side side) const { return entries_[item].sides == bit_of(side); }

  size_t size() const { return entries_.size(); }

  // The item that stands for this one and its partner: the one of the side after.
  Item leader(Item item) const { return entries_[item].leader; }

 private:
  struct Entry {
    std::vector<std::string> names;
    Item leader = 0;
    uint8_t sides = 0;
  };

  static uint8_t bit_of(Side side) { return 1 << static_cast<int>(side); }
  void pair_by(size_t level);

  std::vector<Entry> entries_;
  HashMap<std::string, Item> items_;
  size_t levels_ = 0;
};

}  // namespace hotlens::diff
