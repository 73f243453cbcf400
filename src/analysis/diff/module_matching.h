// Finds the modules of one run again in the others, also under another version or file name.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/diff/pairing.h"

namespace hotlens::diff {

class ModuleMatching {
 public:
  explicit ModuleMatching(std::span<const Run> runs);

  // The name that the module has on the side after, if it is there.
  const std::string& name_of(size_t run, CodeId code) const { return module_of(run, code).name; }

  // Whether an offset in it means the same code in every run.
  bool is_one_build(size_t run, CodeId code) const { return module_of(run, code).is_one_build; }

 private:
  struct Module {
    std::string name;
    const Code* code = nullptr;  // The first that was seen.
    bool is_one_build = true;
  };

  const Module& module_of(size_t run, CodeId code) const {
    return modules_[pairing_.leader(items_[run][code])];
  }

  void pair_by_functions(std::span<const Run> runs);
  void compare_builds(std::span<const Run> runs);

  Pairing pairing_;
  std::vector<Module> modules_;                    // By item.
  std::vector<std::vector<Pairing::Item>> items_;  // By run and CodeId, for code that is used.
};

}  // namespace hotlens::diff
