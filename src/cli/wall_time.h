// Points in time as users type them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace hotlens::cli {

// In nanoseconds since 1970. `2027-01-31`, `2027-01-31 14:05` or `2027-01-31T14:05:30+01:00`, in
// UTC unless it says otherwise; or so long ago: `30s`, `15m`, `2h`, `7d`. Throws a usage error.
int64_t parse_wall_time(const std::string& text, std::string_view option);

}  // namespace hotlens::cli
