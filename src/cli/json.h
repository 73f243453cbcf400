// The JSON that commands print.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace hotlens::cli {

using Json = nlohmann::ordered_json;

// Bytes that are not UTF-8 become U+FFFD. All but ASCII is escaped, so a terminal sees no controls.
inline std::string to_text(const Json& value, int indent = -1) {
  return value.dump(indent, ' ', true, Json::error_handler_t::replace);
}

}  // namespace hotlens::cli
