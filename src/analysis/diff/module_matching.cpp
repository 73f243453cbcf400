#include "analysis/diff/module_matching.h"

#include <algorithm>
#include <map>
#include <set>

#include "analysis/diff/stable_name.h"

namespace hotlens::diff {
namespace {

using Item = Pairing::Item;
using Holders = std::map<std::string, std::set<Item>>;  // The modules that have each function.

// `libssl.so` for `libssl.so.1.1`, and `libjni.so` for the temporary copy `libjni8211.so`.
std::string without_numbers(std::string name) {
  std::erase_if(name,
                [](char letter) { return letter == '.' || (letter >= '0' && letter <= '9'); });
  return name;
}

// A file without a build id may have been rebuilt between two recordings.
bool is_same_build(const Code& left, const Code& right) {
  return &left == &right || (!left.build_id.empty() && left.build_id == right.build_id);
}

// For each two modules, the one before first: the functions that they alone have.
std::map<std::pair<Item, Item>, size_t> count_shared(const Holders& holders,
                                                     const Pairing& pairing) {
  std::map<std::pair<Item, Item>, size_t> shared;

  for (const auto& [name, items] : holders) {
    const Item first = *items.begin();
    const Item last = *items.rbegin();
    if (items.size() == 2) {
      ++shared[pairing.is_only_on(first, Side::before) ? std::pair(first, last)
                                                       : std::pair(last, first)];
    }
  }
  return shared;
}

}  // namespace

ModuleMatching::ModuleMatching(std::span<const Run> runs) {
  for (const Run& run : runs) {
    std::vector<Item>& items = items_.emplace_back(run.profile().codes.size());

    for (const CodeId code : run.profile().used_codes()) {
      const std::string name(run.profile().codes[code].name());
      items[code] = pairing_.add(run.side, {name, without_numbers(name)});

      if (items[code] == modules_.size()) {
        modules_.push_back({name, &run.profile().codes[code]});
      }
    }
  }

  pairing_.pair_the_rest();
  pair_by_functions(runs);
  compare_builds(runs);
}

// `app-old` is `app-new` if at least half of the functions of one are found in the other.
void ModuleMatching::pair_by_functions(std::span<const Run> runs) {
  Holders holders;
  std::vector<size_t> function_counts(modules_.size());

  for (size_t run = 0; run < runs.size(); ++run) {
    for (const Function& function : runs[run].selection->resolution().functions) {
      const Item item = items_[run][function.code];

      // Unrelated modules inline the same headers.
      if (function.is_named() && !function.is_only_inlined &&
          pairing_.is_only_on(item, runs[run].side)) {
        function_counts[item] += holders[stable_name(function.name)].insert(item).second ? 1 : 0;
      }
    }
  }

  for (const auto& [pair, count] : count_shared(holders, pairing_)) {
    const auto [before, after] = pair;
    if (pairing_.is_only_on(before, Side::before) && pairing_.is_only_on(after, Side::after) &&
        2 * count >= std::min(function_counts[before], function_counts[after])) {
      pairing_.join(before, after);
    }
  }
}

void ModuleMatching::compare_builds(std::span<const Run> runs) {
  for (size_t run = 0; run < runs.size(); ++run) {
    for (const CodeId code : runs[run].profile().used_codes()) {
      Module& module = modules_[pairing_.leader(items_[run][code])];
      module.is_one_build &= is_same_build(*module.code, runs[run].profile().codes[code]);
    }
  }
}

}  // namespace hotlens::diff
