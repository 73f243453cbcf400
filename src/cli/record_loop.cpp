#include "cli/record_loop.h"

#include <algorithm>
#include <filesystem>

#include "support/error.h"
#include "support/text.h"

namespace hotlens::cli {
namespace {

uint64_t parse_long_time(std::string_view option, const std::string& text) {
  const std::optional<uint64_t> nanoseconds = parse_duration(text);
  if (!nanoseconds || *nanoseconds < 10'000'000 || *nanoseconds > UINT64_MAX / 4) {
    throw Error::usage("{} takes a time of at least 10ms, such as 60s or 24h, not `{}`", option,
                       text);
  }
  return *nanoseconds;
}

// The agent's units, in which `m` is 2 to the 20th. People also type `500MB` and `1.5G`.
uint64_t parse_size(const std::string& text) {
  constexpr std::string_view prefixes = "kmgt";
  char* rest = nullptr;
  double size = std::strtod(text.c_str(), &rest);

  std::string unit(trim(rest));
  std::ranges::transform(unit, unit.begin(), [](unsigned char c) { return std::tolower(c); });
  if (const size_t power = prefixes.find(unit[0]); power != std::string_view::npos) {
    size *= uint64_t{1024} << 10 * power;
    unit.erase(0, 1);
  }

  const bool has_unit = unit.empty() || unit == "b" || unit == "ib";
  if (!has_unit || !(size >= 1 << 20 && size < 1e18)) {
    throw Error::usage("--max-size takes a size of at least 1m, such as 500m or 2g, not `{}`",
                       text);
  }
  return static_cast<uint64_t>(size);
}

}  // namespace

void add_loop_options(Command& command, LoopArguments& arguments) {
  command.text("--loop", "TIME", arguments.period,
               "For JVMs: begin a new file this often, in the folder -o (default: hotlens.loop)");
  command.text("--max-size", "SIZE", arguments.max_size,
               "With --loop: delete the oldest files beyond this total, such as 2g");
  command.text("--max-age", "TIME", arguments.max_age,
               "With --loop: delete the files that are older, such as 24h");
}

std::optional<jvm::Loop> parse_loop(const LoopArguments& arguments) {
  if (arguments.period.empty()) {
    if (!arguments.max_size.empty() || !arguments.max_age.empty()) {
      throw Error::usage("--max-size and --max-age need --loop TIME.");
    }
    return std::nullopt;
  }

  jvm::Loop loop = {.period_ns = parse_long_time("--loop", arguments.period)};
  if (!arguments.max_size.empty()) {
    loop.limits.size_bytes = parse_size(arguments.max_size);
  }
  if (!arguments.max_age.empty()) {
    loop.limits.age_ns = parse_long_time("--max-age", arguments.max_age);
  }
  return loop;
}

std::string loop_folder_for(const std::string& output) {
  if (output == "-") {
    throw Error::usage("--loop writes to a folder. Name one with -o.");
  }

  // Its side folder takes its name, so that must not end in a slash or a dot.
  const std::filesystem::path folder =
      std::filesystem::path(output.empty() ? "hotlens.loop" : output).lexically_normal();
  const std::filesystem::path named = folder.has_filename() ? folder : folder.parent_path();
  return named.filename() == "." || named.filename() == ".." ? std::filesystem::canonical(named)
                                                             : named;
}

}  // namespace hotlens::cli
