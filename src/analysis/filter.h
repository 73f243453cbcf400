// Which samples and frames a query looks at.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hotlens {

// In nanoseconds since the first sample. The end is excluded.
struct TimeRange {
  uint64_t start_ns = 0;
  uint64_t end_ns = UINT64_MAX;
};

struct CpuRange {
  int32_t first = 0;
  int32_t last = 0;
};

// Within one list any entry may match. All lists that are not empty must.
struct Filter {
  std::optional<TimeRange> time;
  std::vector<std::string> processes;  // Ids or names.
  std::vector<std::string> threads;
  std::vector<CpuRange> cpus;

  std::vector<std::string> focus_functions;  // Keeps the stacks that hold one.
  std::vector<std::string> focus_modules;
  std::vector<std::string> drop_functions;  // Drops the stacks that hold one.
  std::vector<std::string> drop_modules;

  std::vector<std::string> fold_functions;  // Their frames vanish, so their cost goes to callers.
  bool shows_inlines = true;
};

// `1.5s..3s`, `..200ms` or `2..`; a comma may stand for the dots, as in perf. These throw a usage
// error.
TimeRange parse_time_range(std::string_view text);

// `0,2-5`
std::vector<CpuRange> parse_cpu_list(std::string_view text);

}  // namespace hotlens
