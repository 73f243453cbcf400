// The JVM's -XX options.
#pragma once

#include "agent/hotspot/layout.h"

namespace hotlens::agent {

// Empty if the JVM has no such option.
std::optional<bool> read_flag(const Layout& layout, std::string_view name);
std::optional<uint32_t> read_number_flag(const Layout& layout, std::string_view name);

// Leaves alone an option that the user has set.
void turn_on_flag(const Layout& layout, std::string_view name);

}  // namespace hotlens::agent
