// Which samples and frames a query looks at.
#pragma once

#include <cstdint>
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

// What to do about some functions. A stack must hold one function of each focus, and none to drop.
struct StackRule {
  enum class Action : uint8_t { focus, drop, fold };

  Action action = Action::focus;
  std::vector<bool> functions;  // By FunctionId.
};

// Within one list any entry may match. All lists that are not empty must.
struct Filter {
  std::optional<TimeRange> time;
  std::vector<std::string> processes;  // Ids or names.
  std::vector<std::string> threads;
  std::vector<uint32_t> dropped_threads;  // ThreadIds.
  std::vector<CpuRange> cpus;

  // `KEY=VALUE`, or `KEY` for any value. The entries of each key count as a list of their own.
  std::vector<std::string> labels;
  std::vector<std::string> drop_labels;
  std::vector<std::string> required_labels;  // Each must match.

  std::vector<std::string> focus_functions;  // Keeps the stacks that hold one.
  std::vector<std::string> focus_modules;
  std::vector<std::string> drop_functions;  // Drops the stacks that hold one.
  std::vector<std::string> drop_modules;

  std::vector<std::string> fold_functions;  // Their frames vanish, so their cost goes to callers.
  std::vector<StackRule> rules;             // For functions that are already known.

  bool shows_inlines = true;
  bool collapses_recursion = false;  // A function that calls itself is one frame.
};

// `1.5s..3s`, `..200ms` or `2..`; a comma may stand for the dots, as in perf. These throw a usage
// error.
TimeRange parse_time_range(std::string_view text);

// `0,2-5`
std::vector<CpuRange> parse_cpu_list(std::string_view text);

}  // namespace hotlens
