#include "symbols/perf_map.h"

#include <fmt/core.h>

#include "support/process_status.h"
#include "support/text.h"
#include "symbols/recording_times.h"

namespace hotlens {
namespace {

std::optional<uint64_t> take_number(std::string_view& line) {
  const size_t end = std::min(line.find_first_of(" \t"), line.size());
  const auto number = parse_integer<uint64_t>(line.substr(0, end), 16);

  line = trim(line.substr(end));
  return number;
}

std::vector<std::string> candidate_paths(const Code& code, const SearchContext& context) {
  const std::string name = fmt::format("perf-{}.map", code.pid);
  std::vector<std::string> paths;

  for (const std::string& directory : context.options.debug_directories) {
    paths.push_back(fmt::format("{}/{}", directory, name));
  }
  if (!context.options.sysroot.empty()) {
    paths.push_back(fmt::format("{}/tmp/{}", context.options.sysroot, name));
  }

  if (!context.origin.side_folder.empty()) {
    paths.push_back(fmt::format("{}/{}", context.origin.side_folder, name));
  }

  // On another machine, or after a restart, the same pid is another process.
  if (context.origin.is_this_boot) {
    if (const auto pid = inner_pid_of(code.pid)) {
      paths.push_back(fmt::format("/proc/{}/root/tmp/perf-{}.map", code.pid, *pid));
    }
    paths.push_back("/tmp/" + name);
  }
  return paths;
}

// Nobody removes these files from /tmp. A JIT names its code after it has mapped it.
bool is_left_by_earlier_process(const std::string& path, const Code& code, const Origin& origin) {
  const bool is_in_place =
      path.starts_with("/proc/") || path == fmt::format("/tmp/perf-{}.map", code.pid);
  const auto status = is_in_place ? file_status(path) : std::nullopt;
  return status && is_before_mapping(status->modified, code, origin);
}

}  // namespace

PerfMap parse_perf_map(std::string text) {
  PerfMap map;
  std::string_view rest = map.symbols.keep(std::move(text));
  std::vector<Symbol> entries;

  while (!rest.empty()) {
    std::string_view line = trim(take_until(rest, '\n'));
    if (line.empty()) {
      continue;
    }

    const auto start = take_number(line);
    const auto size = take_number(line);
    const bool is_one_name = !line.empty() && line.find('\r') == std::string_view::npos;
    if (!start || !size || !is_one_name || *size > UINT64_MAX - *start) {
      ++map.rejected_lines;
    } else if (*size != 0) {
      entries.push_back({line, {{*start}, {*start + *size}}});
      map.symbols.add(entries.back(), entries.size());
    }
  }

  map.symbols.finish();
  for (const Symbol& entry : entries) {
    map.replaced_entries += map.symbols.find(entry.range.start)->name != entry.name ? 1 : 0;
  }
  return map;
}

PerfMap find_perf_map(const Code& code, const SearchContext& context, Attempts& attempts) {
  for (const std::string& path : candidate_paths(code, context)) {
    if (is_left_by_earlier_process(path, code, context.origin)) {
      attempts.push_back({path, "left by an earlier process with the same id"});
      continue;
    }

    auto text = read_file(path);
    attempts.push_back({path, text ? "used" : "not found"});
    if (text) {
      return parse_perf_map(std::move(*text));
    }
  }

  if (!context.origin.is_this_boot) {
    attempts.push_back({fmt::format("/tmp/perf-{}.map", code.pid),
                        "not tried: the recording is from another machine or an earlier boot"});
  }
  return {};
}

}  // namespace hotlens
