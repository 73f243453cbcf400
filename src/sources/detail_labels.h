// The labels that readers give to samples of memory, locks and sockets.
#pragma once

#include <string>
#include <string_view>

namespace hotlens {

constexpr std::string_view class_key = "class";
constexpr std::string_view allocator_key = "allocator";
constexpr std::string_view peer_key = "peer";

// Of memory that is still held: the collections that it has survived, or seconds with an `s`.
constexpr std::string_view age_key = "age";

// The tenth of the recording in which it was allocated.
constexpr std::string_view born_key = "born";

// Counts from zero.
inline std::string spell_tenth(unsigned tenth) {
  return std::to_string(10 * tenth) + "-" + std::to_string(10 * tenth + 10) + "%";
}

}  // namespace hotlens
