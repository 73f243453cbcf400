#include "record/jvm/agent_options.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include "support/error.h"
#include "support/file.h"

namespace hotlens::jvm {
namespace {

constexpr uint64_t default_cpu_hz = 999;

// Every thread is sampled, busy or not.
constexpr uint64_t default_wall_hz = 20;

constexpr uint64_t nanoseconds_per_second = 1'000'000'000;

// The agent counts to a fixed number. Weights are exact whatever the CPU's real speed is.
constexpr uint64_t typical_cycles_per_second = 3'000'000'000;

std::optional<uint64_t> interval_of(std::string_view event, const Request& request) {
  const uint64_t frequency_hz = request.frequency_hz.value_or(default_cpu_hz);

  if (request.period) {
    return request.period;
  }
  if (event == "cpu" || event == "ctimer") {
    return nanoseconds_per_second / frequency_hz;
  }
  if (event == "cycles") {
    return typical_cycles_per_second / frequency_hz;
  }
  return std::nullopt;
}

// These take their own interval, as in `alloc=256k`, and the agent checks it.
bool has_own_word(std::string_view event) {
  constexpr std::string_view names[] = {"alloc", "live", "lock", "nativemem", "socket", "queue"};
  return std::ranges::find(names, event.substr(0, event.find('='))) != std::end(names);
}

std::string event_options(std::string_view event, const Request& request) {
  if (has_own_word(event)) {
    const bool takes_period = request.period && request.events.size() == 1;
    return "," + escape_option(event) +
           (takes_period ? fmt::format(",interval={}", *request.period) : "");
  }
  if (event == "wall") {
    return fmt::format(",wall={}",
                       nanoseconds_per_second / request.frequency_hz.value_or(default_wall_hz));
  }

  event = event == "cpu-clock" || event == "task-clock" ? "cpu" : event;
  const auto interval = interval_of(event, request);
  return fmt::format(",event={}{}", escape_option(event),
                     interval ? fmt::format(",interval={}", *interval) : "");
}

// The limits also bound what piles up if nobody takes the files away.
std::string loop_options(const Loop& loop) {
  std::string options = fmt::format(",loop={}ms", loop.period_ns / 1'000'000);

  if (loop.limits.size_bytes != 0) {
    options += fmt::format(",maxsize={}", loop.limits.size_bytes);
  }
  if (loop.limits.age_ns != 0) {
    options += fmt::format(",maxage={}ms", loop.limits.age_ns / 1'000'000);
  }
  return options;
}

std::array<std::string, 2> places_of_agent() {
  const std::filesystem::path folder =
      std::filesystem::read_symlink("/proc/self/exe").parent_path();
  return {folder / agent_file_name, folder.parent_path() / "lib/hotlens" / agent_file_name};
}

}  // namespace

bool has_agent() {
  return std::ranges::any_of(places_of_agent(), [](const std::string& path) {
    return file_status(path) && path.find('=') == std::string::npos;
  });
}

std::string find_agent() {
  const auto [beside, installed] = places_of_agent();

  if (!file_status(beside) && !file_status(installed)) {
    throw Error("the JVM agent is neither at {} nor at {}. Build or install it, or use --no-agent.",
                beside, installed);
  }
  return file_status(beside) ? beside : installed;
}

bool needs_agent(std::string_view event) {
  return event == "wall" || event == "ctimer" || has_own_word(event);
}

std::string start_options(const Request& request) {
  std::string options = "start";

  for (const std::string& event : request.events) {
    options += event_options(event, request);
  }
  if (request.events.empty()) {
    options += event_options("cpu", request);
  }
  if (request.timeout_ns) {
    options += fmt::format(",timeout={}ms", *request.timeout_ns / 1'000'000 + 1);
  }
  return request.loop ? options + loop_options(*request.loop) : options;
}

std::string escape_option(std::string_view value) {
  std::string escaped;

  for (const char letter : value) {
    if (letter == ',' || letter == '%') {
      escaped += '%';
    }
    escaped += letter;
  }
  return escaped;
}

}  // namespace hotlens::jvm
