// Turns C++ and Rust linker names into source names.
#pragma once

#include <string>
#include <string_view>

namespace hotlens {

enum class NameDetail {
  qualified,  // Scopes and template arguments.
  full,       // Also the return type, the parameters, clone suffixes and Rust's hashes.
};

// Longer names stay mangled: the demangler works on the stack, in proportion to the length.
constexpr size_t longest_mangled_name = 32768;

// A name that is not mangled, or not validly, comes back unchanged. `@plt` and version suffixes
// are kept.
std::string demangle(std::string_view name, NameDetail detail);

}  // namespace hotlens
