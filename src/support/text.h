// Small helpers for reading and writing text.
#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace hotlens {

// Removes the text up to the first separator, and the separator, and returns that text.
inline std::string_view take_until(std::string_view& text, char separator) {
  const size_t end = text.find(separator);
  const std::string_view taken = text.substr(0, end);

  text.remove_prefix(end == std::string_view::npos ? text.size() : end + 1);
  return taken;
}

inline std::string_view trim(std::string_view text) {
  constexpr std::string_view spaces = " \t\r\n";

  text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
  return text.substr(0, text.find_last_not_of(spaces) + 1);
}

// Empty unless all of the text is one number.
template <typename Number>
std::optional<Number> parse_integer(std::string_view text, int base = 10) {
  if (base == 16 && (text.starts_with("0x") || text.starts_with("0X"))) {
    text.remove_prefix(2);
  }

  Number number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number)
                                                                  : std::nullopt;
}

// `1.5s`, `20ms`, `100us`, `5ns`, `2m` or a bare number of seconds, in nanoseconds.
std::optional<uint64_t> parse_duration(std::string_view text);

std::string format_count(uint64_t count);           // 1,234,567
std::string format_duration(uint64_t nanoseconds);  // 12.3 ms
std::string format_bytes(uint64_t bytes);           // 1.50 MB
std::string format_share(double share);             // 12.3%

// `1 sample`, `2,000 samples`.
std::string count_of(uint64_t count, std::string_view noun);

// The word as a shell would need it typed.
std::string shell_quoted(std::string_view word);

}  // namespace hotlens
