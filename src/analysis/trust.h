// Finds what limits the trust that a profile deserves: broken stacks, missing names, lost samples.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/selection.h"

namespace hotlens {

struct IncompleteStacks {
  struct Break {
    CodeId code = 0;
    uint64_t samples = 0;
  };

  StackEnd reason = StackEnd::complete;
  uint64_t samples = 0;
  std::vector<Break> breaks;  // The modules of the outermost frames that were reached.
  std::string fix;
};

struct UnnamedSamples {
  CodeId code = 0;
  uint64_t samples = 0;  // Those whose sampled address has no name.
  std::string cause;
  Attempts attempts;
  std::string fix;
};

// Something about a module that leaves its names standing, such as missing inlines.
struct ModuleRemark {
  CodeId code = 0;
  uint64_t samples = 0;  // Those that landed in the module.
  std::string text;
  bool can_mislead = false;
};

// Each list has its largest entry first.
struct Trust {
  uint64_t samples = 0;
  std::vector<IncompleteStacks> incomplete;
  std::vector<UnnamedSamples> unnamed;
  std::vector<ModuleRemark> remarks;
  uint64_t lost = 0;
  double lost_share = 0;

  uint64_t incomplete_samples() const;
  uint64_t unnamed_samples() const;
  double share(uint64_t count) const {
    return samples != 0 ? static_cast<double>(count) / samples : 0;
  }
};

Trust assess_trust(const Selection& selection);

// One line on the faults that are large enough to mislead, if there are any. `uses_stacks` is false
// for a result that shows only where samples landed.
std::optional<std::string> summarise_doubts(const Trust& trust, const Profile& profile,
                                            bool uses_stacks);

}  // namespace hotlens
