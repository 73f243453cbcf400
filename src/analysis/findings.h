// What `check` finds, in words that the terminal and the viewer share.
#pragma once

#include "analysis/trust.h"

namespace hotlens {

struct Finding {
  struct Line {
    enum class Role : uint8_t { fact, aside, fix };

    uint32_t depth = 0;
    std::string text;
    Role role = Role::fact;
  };

  std::string topic;
  std::string verdict;  // Empty for a mere list.
  bool is_good = true;
  std::vector<Line> lines;
};

// Unless it is verbose, long lists are cut and the files of the modules are left out.
std::vector<Finding> describe_findings(const LoadedProfile& loaded, const Trust& trust,
                                       bool is_verbose);

// The measures of the wanted events. With none wanted, all but the members of a group, which
// repeat the stacks of their leader and would count them again.
std::vector<Measure> measures_to_check(const Profile& profile, std::span<const std::string> wanted);

}  // namespace hotlens
