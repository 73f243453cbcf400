// Makes linker names readable.
#pragma once

#include <string>
#include <string_view>

namespace hotlens {

// Demangled, without return type or parameters, and with long template arguments as `<...>`:
// `std::vector<std::string>::push_back`.
std::string short_name(std::string_view linker_name);

// A symbol's name without what the compiler has appended to it.
struct SourceName {
  std::string_view name;
  bool is_part =
      false;  // A clone or a split-off piece, such as `f.cold`, `f.part.0` or `f.isra.0`.
};

SourceName source_name(std::string_view symbol_name);

}  // namespace hotlens
