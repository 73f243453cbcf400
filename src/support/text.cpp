#include "support/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace hotlens {
namespace {

struct Scale {
  std::string_view unit;
  double size;
};

constexpr std::array<Scale, 4> time_scales = {{{"ns", 1}, {"us", 1e3}, {"ms", 1e6}, {"s", 1e9}}};
constexpr std::array<Scale, 5> size_scales = {
    {{"B", 1}, {"kB", 1e3}, {"MB", 1e6}, {"GB", 1e9}, {"TB", 1e12}}};

// With three significant digits.
std::string format_scaled(uint64_t amount, std::span<const Scale> scales) {
  size_t index = 0;
  while (index + 1 < scales.size() && amount >= 0.9995 * scales[index + 1].size) {
    ++index;
  }

  const double value = amount / scales[index].size;
  const int digits = 1 + (value >= 9.995 ? 1 : 0) + (value >= 99.95 ? 1 : 0);
  return fmt::format("{:.{}f} {}", value, index == 0 ? 0 : 3 - digits, scales[index].unit);
}

std::optional<double> nanoseconds_per(std::string_view unit) {
  if (unit == "m" || unit == "min") {
    return 60e9;
  }
  if (unit == "h" || unit == "d") {
    return unit == "h" ? 3600e9 : 86400e9;
  }

  const auto* scale = std::ranges::find(time_scales, unit.empty() ? "s" : unit, &Scale::unit);
  return scale != time_scales.end() ? std::optional(scale->size) : std::nullopt;
}

}  // namespace

std::optional<uint64_t> parse_duration(std::string_view text) {
  text = trim(text);

  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  const auto scale = nanoseconds_per(trim({end, text.end()}));
  if (error != std::errc() || !scale || !(number >= 0 && number * *scale < 9e18)) {
    return std::nullopt;
  }
  return std::llround(number * *scale);
}

std::string format_count(uint64_t count) {
  std::string text = std::to_string(count);

  for (size_t position = text.size(); position > 3; position -= 3) {
    text.insert(position - 3, 1, ',');
  }
  return text;
}

std::string format_duration(uint64_t nanoseconds) {
  return format_scaled(nanoseconds, time_scales);
}

std::string format_bytes(uint64_t bytes) {
  return format_scaled(bytes, size_scales);
}

std::string format_share(double share) {
  // Neither a little nor nearly all may read as none or all.
  if (share > 0 && share < 0.0005) {
    return "<0.1%";
  }
  return fmt::format("{:.1f}%", share < 1 ? std::min(100 * share, 99.9) : 100 * share);
}

std::string count_of(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", format_count(count), noun, count == 1 ? "" : "s");
}

std::string shell_quoted(std::string_view word) {
  const auto is_safe = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("+,-./:=@_").find(letter) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_safe)) {
    return std::string(word);
  }

  std::string quoted = "'";
  for (const char letter : word) {
    quoted += letter == '\'' ? R"('\'')" : std::string(1, letter);
  }
  return quoted + "'";
}

}  // namespace hotlens
