// Writes the JSON of formats that are mostly long arrays of numbers, without building a document.
#pragma once

#include <fmt/format.h>

#include <string>

#include "support/output.h"
#include "support/terminal.h"

namespace hotlens {

// Control characters and bytes that are not UTF-8 show as `\xNN`, as in all other output.
inline std::string json_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : printable(text)) {
    quoted.append(letter == '"' || letter == '\\' ? 1 : 0, '\\');
    quoted += letter;
  }
  return quoted + '"';
}

inline void write_json_value(std::string_view json, Output& output) {
  output.write(json);
}

template <std::integral Number>
void write_json_value(Number number, Output& output) {
  const fmt::format_int digits(number);
  output.write({digits.data(), digits.size()});
}

inline void write_json_value(double number, Output& output) {
  output.print("{}", number);
}

// Writes `"key":[...]`. value_of(index) gives a number, or a value as JSON.
template <typename ValueOf>
void write_json_array(std::string_view key, size_t size, ValueOf value_of, Output& output) {
  output.print(R"("{}":[)", key);
  for (size_t index = 0; index < size; ++index) {
    output.write(index == 0 ? "" : ",");
    write_json_value(value_of(index), output);
  }
  output.write("]");
}

}  // namespace hotlens
