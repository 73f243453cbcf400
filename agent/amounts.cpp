#include "agent/amounts.h"

#include <algorithm>
#include <charconv>

namespace hotlens::agent {

std::optional<uint64_t> parse_amount(std::string text, Units units) {
  std::ranges::transform(text, text.begin(), [](unsigned char c) { return std::tolower(c); });
  uint64_t number = 0;
  const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), number);

  for (const auto& [unit, factor] : units) {
    if (error == std::errc() && rest == unit && number <= (UINT64_MAX / 4) / factor) {
      return number * factor;
    }
  }
  return std::nullopt;
}

}  // namespace hotlens::agent
