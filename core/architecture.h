// The instruction sets that hotlens tells apart.
#pragma once

#include <cstdint>
#include <string_view>

namespace hotlens {

// Code of any other architecture gets names, but is neither unwound nor decoded.
enum class Architecture : uint8_t { other, x86_64, aarch64 };

#if defined(__x86_64__)
constexpr Architecture host_architecture = Architecture::x86_64;
#elif defined(__aarch64__)
constexpr Architecture host_architecture = Architecture::aarch64;
#else
constexpr Architecture host_architecture = Architecture::other;
#endif

// From the name that `uname -m` prints.
constexpr Architecture architecture_from_name(std::string_view name) {
  if (name == "x86_64") {
    return Architecture::x86_64;
  }
  return name == "aarch64" || name == "arm64" ? Architecture::aarch64 : Architecture::other;
}

}  // namespace hotlens
