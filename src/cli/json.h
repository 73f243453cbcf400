// The JSON that commands print.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "views/json_text.h"

namespace hotlens::cli {

using Json = nlohmann::ordered_json;

using views::to_text;

// An object without its closing brace, for more members to follow.
inline std::string opening_of(const Json& object) {
  std::string text = to_text(object);
  text.pop_back();
  return text;
}

}  // namespace hotlens::cli
