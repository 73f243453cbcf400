// The JVM's -XX options.
#pragma once

#include "agent/hotspot/layout.h"

namespace hotlens::agent {

// Empty if the JVM has no such option.
std::optional<bool> read_flag(const Layout& layout, std::string_view name);
std::optional<uint32_t> read_number_flag(const Layout& layout, std::string_view name);

// Leaves alone an option that the user has set.
void set_flag(const Layout& layout, std::string_view name, bool value);

}  // namespace hotlens::agent
