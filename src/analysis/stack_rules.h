// The part of a filter that looks at the functions on a stack.
#pragma once

#include <span>

#include "analysis/filter.h"
#include "sources/loaded_profile.h"

namespace hotlens {

// The filter's own rules, and one for each of its lists of names. Throws if a name matches nothing.
std::vector<StackRule> rules_of(const LoadedProfile& loaded, const Filter& filter);

// By StackId. Empty if no rule keeps or drops stacks.
std::vector<uint8_t> find_kept_stacks(const LoadedProfile& loaded,
                                      std::span<const StackRule> rules);

// By FunctionId.
std::vector<bool> find_folded_functions(const Resolution& resolution,
                                        std::span<const StackRule> rules);

}  // namespace hotlens
