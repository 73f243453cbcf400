// Finds the samples that the kernel spent on interrupts, which it charges to whichever thread runs.
#pragma once

#include <vector>

#include "sources/loaded_profile.h"

namespace hotlens::diff {

// By StackId.
std::vector<bool> find_interrupt_stacks(const LoadedProfile& loaded);

}  // namespace hotlens::diff
