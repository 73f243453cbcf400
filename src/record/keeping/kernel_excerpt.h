// The part of the kernel's symbol list that one recording needs.
#pragma once

#include <span>
#include <string>

#include "symbols/module.h"

namespace hotlens::record {

// In the format of /proc/kallsyms. Empty if none of the locations has a name in the kernel.
std::string kernel_excerpt(std::span<const Location> locations, const Modules& modules);

}  // namespace hotlens::record
