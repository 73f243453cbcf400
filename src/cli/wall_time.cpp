#include "cli/wall_time.h"

#include <ctime>
#include <optional>

#include "support/error.h"
#include "support/text.h"

namespace hotlens::cli {
namespace {

constexpr int64_t second_ns = 1'000'000'000;

std::optional<int64_t> parse_age(std::string_view text) {
  constexpr std::string_view units = "smhd";
  constexpr int64_t seconds[] = {1, 60, 3600, 24 * 3600};

  const size_t unit = text.empty() ? std::string_view::npos : units.find(text.back());
  const auto amount = parse_integer<uint32_t>(text.substr(0, text.size() - 1));
  if (unit == std::string_view::npos || !amount) {
    return std::nullopt;
  }
  return std::max<int64_t>(time(nullptr) - *amount * seconds[unit], 0);
}

std::optional<int64_t> parse_date(const std::string& text) {
  for (const char* format :
       {"%F", "%F %R", "%FT%R", "%F %T", "%FT%T", "%F %R%z", "%FT%R%z", "%F %T%z", "%FT%T%z"}) {
    tm fields = {};
    const char* end = strptime(text.c_str(), format, &fields);

    if (end != nullptr && *end == '\0') {
      // timegm() clears the offset, and turns February 30 into a day of March.
      const tm typed = fields;
      const int64_t seconds = timegm(&fields) - typed.tm_gmtoff;
      return fields.tm_mday == typed.tm_mday ? std::optional(seconds) : std::nullopt;
    }
  }
  return std::nullopt;
}

}  // namespace

int64_t parse_wall_time(const std::string& text, std::string_view option) {
  const auto age = parse_age(text);
  const auto seconds = age ? age : parse_date(text);

  if (!seconds || *seconds < 0 || *seconds > INT64_MAX / second_ns) {
    throw Error::usage(
        "{} {}: expected a time such as 2027-01-31, '2027-01-31 14:05' (in UTC) or "
        "2027-01-31T14:05+01:00, or an age such as 15m, 2h or 7d",
        option, text);
  }
  return *seconds * second_ns;
}

}  // namespace hotlens::cli
