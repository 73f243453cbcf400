// JSON as text, for the page and for the terminal.
#pragma once

#include <string>

namespace hotlens::views {

// Bytes that are not UTF-8 become U+FFFD. All but ASCII is escaped, so a terminal sees no controls.
template <typename Json>
std::string to_text(const Json& value, int indent = -1) {
  return value.dump(indent, ' ', true, Json::error_handler_t::replace);
}

}  // namespace hotlens::views
