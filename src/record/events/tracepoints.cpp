#include "record/events/tracepoints.h"

#include <unistd.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/perf/event_lookup.h"
#include "record/process/proc_files.h"
#include "record/writing/byte_builder.h"
#include "support/error.h"
#include "support/text.h"

namespace hotlens::record {
namespace {

std::string_view tracefs_root() {
  std::string_view refused;

  for (const std::string_view root : perf::tracefs_roots) {
    if (access(fmt::format("{}/events/header_page", root).c_str(), R_OK) == 0) {
      return root;
    }
    refused = refused.empty() && errno == EACCES ? root : refused;
  }

  if (!refused.empty()) {
    throw Error(
        "tracepoints need {0}, which this user may not read. Run as root, or open it to your "
        "group: sudo mount -o remount,mode=750,gid=$(id -g) {0}",
        refused);
  }
  throw Error(
      "tracepoints need tracefs, which is not mounted: sudo mount -t tracefs tracefs "
      "/sys/kernel/tracing");
}

std::string events_folder() {
  return fmt::format("{}/events", tracefs_root());
}

std::string read_description(std::string_view name, std::string_view file) {
  return read_proc_file(
      fmt::format("{}/{}/{}", tracefs_root(), perf::tracepoint_folder(name), file));
}

void add_sized(ByteBuilder& data, std::string_view text) {
  data.add<uint64_t>(text.size());
  data.add_text(text);
}

}  // namespace

uint64_t tracepoint_id(std::string_view name) {
  const auto id = parse_integer<uint64_t>(trim(read_description(name, "id")));
  if (!id) {
    throw Error::usage("no tracepoint is called `{}`. `hotlens list tracepoints` shows them.",
                       name);
  }
  return *id;
}

std::vector<std::string> all_tracepoints() {
  const std::string list = read_proc_file(fmt::format("{}/available_events", tracefs_root()));
  std::vector<std::string> names;

  for (std::string_view rest = list; !rest.empty();) {
    names.emplace_back(take_until(rest, '\n'));
  }
  std::ranges::sort(names);
  return names;
}

std::string tracing_data(const std::vector<std::string>& names) {
  ByteBuilder data;
  data.add_text("\x17\x08\x44tracing");
  data.add_c_string("0.6");
  data.add<uint8_t>(0);  // Little-endian.
  data.add<uint8_t>(sizeof(long));
  data.add<uint32_t>(getpagesize());

  for (const char* file : {"header_page", "header_event"}) {
    data.add_c_string(file);
    add_sized(data, read_proc_file(fmt::format("{}/{}", events_folder(), file)));
  }
  data.add<uint32_t>(0);  // The function tracer's own events.

  std::map<std::string_view, std::set<std::string_view>> by_system;
  for (const std::string_view name : names) {
    by_system[name.substr(0, name.find(':'))].insert(name);
  }

  data.add<uint32_t>(by_system.size());
  for (const auto& [system, members] : by_system) {
    data.add_c_string(system);
    data.add<uint32_t>(members.size());
    for (const std::string_view name : members) {
      add_sized(data, read_description(name, "format"));
    }
  }

  // No kernel symbols, printk formats or saved command lines.
  data.add<uint32_t>(0);
  data.add<uint32_t>(0);
  data.add<uint64_t>(0);
  return data.take();
}

}  // namespace hotlens::record
