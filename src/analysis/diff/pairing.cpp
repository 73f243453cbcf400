#include "analysis/diff/pairing.h"

namespace hotlens::diff {

Pairing::Item Pairing::add(Side side, std::vector<std::string> names) {
  const auto [found, is_new] = items_.try_emplace(names.front(), entries_.size());

  if (is_new) {
    levels_ = std::max(levels_, names.size());
    entries_.push_back({std::move(names), found->second});
  }
  entries_[found->second].sides |= bit_of(side);
  return found->second;
}

void Pairing::pair_the_rest() {
  for (size_t level = 1; level < levels_; ++level) {
    pair_by(level);
  }
}

void Pairing::join(Item before, Item after) {
  entries_[before].leader = after;
  entries_[before].sides = entries_[after].sides = bit_of(Side::before) | bit_of(Side::after);
}

void Pairing::pair_by(size_t level) {
  struct Namesakes {
    std::vector<Item> before;
    std::vector<Item> after;
  };
  HashMap<std::string_view, Namesakes> by_name;

  for (Item item = 0; item < size(); ++item) {
    const std::vector<std::string>& names = entries_[item].names;

    if (level < names.size() && is_only_on(item, Side::before)) {
      by_name[names[level]].before.push_back(item);
    } else if (level < names.size() && is_only_on(item, Side::after)) {
      by_name[names[level]].after.push_back(item);
    }
  }

  for (const auto& [name, namesakes] : by_name) {
    if (namesakes.before.size() == 1 && namesakes.after.size() == 1) {
      join(namesakes.before.front(), namesakes.after.front());
    }
  }
}

}  // namespace hotlens::diff
