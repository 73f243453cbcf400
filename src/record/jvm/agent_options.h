// Finds the agent, and puts what the user wants recorded into its option words.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/jfr/retention.h"

namespace hotlens::jvm {

// A continuous recording.
struct Loop {
  uint64_t period_ns = 0;
  jfr::RetentionLimits limits;
};

constexpr std::string_view loop_name_pattern = "jvm-%p-%t-%n.jfr";

struct Request {
  std::vector<std::string> events;       // With none, `cpu`.
  std::optional<uint64_t> frequency_hz;  // Of the clock events, and roughly of cycles.
  std::optional<uint64_t> period;        // Of the event beside `wall`, in place of a frequency.
  std::optional<uint64_t> timeout_ns;
  std::optional<Loop> loop;
};

constexpr std::string_view agent_file_name = "libhotlens.so";

// Beside the program, as in a build folder, or installed with it. Throws if it is in neither place.
std::string find_agent();

// Whether it is there, at a path that a JVM can be launched with.
bool has_agent();

// True for the events that only the agent can record.
bool needs_agent(std::string_view event);

// All but `file`.
std::string start_options(const Request& request);

// For a path among the options, in which `,` and `%` have a meaning.
std::string escape_option(std::string_view value);

}  // namespace hotlens::jvm
