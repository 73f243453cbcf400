// hotlens list: the events that this machine lets this user record.
#include <fnmatch.h>

#include <algorithm>
#include <map>
#include <memory>

#include "cli/command.h"
#include "cli/text_table.h"
#include "record/events/event_plan.h"
#include "record/events/tracepoints.h"
#include "support/error.h"
#include "support/text.h"

namespace hotlens::cli {
namespace {

using record::EventSpec;

struct Entry {
  std::string name;
  std::string kind;
  std::string note;
};

struct Listing {
  std::vector<Entry> allowed;
  std::map<std::string, std::vector<std::string>> refused;  // By the reason.
};

std::string kind_of(const EventSpec& spec) {
  if (spec.attribute.type == PERF_TYPE_SOFTWARE) {
    return "software";
  }
  return spec.attribute.type == PERF_TYPE_HARDWARE ? "hardware" : "cache";
}

bool matches(const std::string& pattern, const std::string& name, const std::string& kind) {
  return name.find(pattern) != std::string::npos || pattern == kind || pattern == kind + "s" ||
         fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

// The error without its subject, which is the event.
std::string reason_in(const Error& error) {
  const std::string_view message = error.what();
  const std::string_view reason = message.substr(message.find(": ") + 2);
  return std::string(reason.substr(0, reason.find(" `hotlens list`")));
}

std::string note_on(const perf_event_attr& granted, bool is_default) {
  std::string note = is_default ? "default" : "";
  const auto add = [&](const std::string& text) { note += (note.empty() ? "" : ", ") + text; };

  if (granted.precise_ip != 0) {
    add("precise to :" + std::string(granted.precise_ip, 'p'));
  }
  if (granted.exclude_kernel) {
    add("without the kernel");
  }
  return note;
}

void list_named_events(const std::string& pattern, Listing& listing) {
  // This throws if nothing at all may be recorded.
  const perf_event_attr preferred = record::plan_events({}).events.front().attribute;

  for (const EventSpec& spec : record::named_events()) {
    if (!matches(pattern, spec.name, kind_of(spec))) {
      continue;
    }

    try {
      const perf_event_attr granted =
          record::plan_events({{spec.name + ":P"}}).events.front().attribute;
      const bool is_default = granted.type == preferred.type && granted.config == preferred.config;
      listing.allowed.push_back({spec.name, kind_of(spec), note_on(granted, is_default)});
    } catch (const Error& error) {
      listing.refused[reason_in(error)].push_back(spec.name);
    }
  }
}

// There are a thousand or more, so they are listed only on request. Returns a line about them.
std::string list_tracepoints(const std::string& pattern, Listing& listing) {
  try {
    const std::vector<std::string> names = record::all_tracepoints();
    record::plan_events({{"sched:sched_switch"}});
    if (pattern.empty()) {
      return count_of(names.size(), "tracepoint") + ": see `hotlens list tracepoints`";
    }

    for (const std::string& name : names) {
      if (matches(pattern, name, "tracepoint")) {
        listing.allowed.push_back({name, "tracepoint"});
      }
    }
    return "";
  } catch (const Error& error) {
    return fmt::format("Not available: {}", error.what());
  }
}

void print_allowed(const std::vector<Entry>& entries, Output& output) {
  TextTable table;
  for (const char* title : {"Event", "Kind", "Note"}) {
    table.add_column({title, TextTable::Kind::text});
  }
  for (const Entry& entry : entries) {
    table.add_row({{entry.name}, {entry.kind, Style::faint}, {entry.note}});
  }

  table.print(output, false);
}

void print_refused(const std::string& reason, const std::vector<std::string>& names,
                   Output& output) {
  constexpr size_t most_named = 3;

  std::string list;
  for (size_t index = 0; index < std::min(names.size(), most_named); ++index) {
    list += (index != 0 ? ", " : "") + names[index];
  }
  if (names.size() > most_named) {
    list += fmt::format(" and {} more", names.size() - most_named);
  }
  output.print("\nNot available: {}\n  {}\n", list, reason);
}

int run_list(const std::string& pattern) {
  Listing listing;
  list_named_events(pattern, listing);
  const std::string on_tracepoints = list_tracepoints(pattern, listing);

  const bool has_match = !listing.allowed.empty() || !listing.refused.empty();
  if (!has_match) {
    throw Error("no event matches `{}`. {}", pattern, on_tracepoints);
  }

  Output output;
  if (!listing.allowed.empty()) {
    print_allowed(listing.allowed, output);
  }
  for (const auto& [reason, names] : listing.refused) {
    print_refused(reason, names, output);
  }
  if (pattern.empty()) {
    output.print("\n{}\n\nFor JVMs: cpu, wall, alloc, live, lock, nativemem, socket, queue\n",
                 on_tracepoints);
  }
  output.commit();
  return 0;
}

}  // namespace

void add_list_command(CLI::App& program) {
  const auto pattern = std::make_shared<std::string>();
  Command command(program, "list", "Show the events that can be recorded here");

  command.text("PATTERN", "", *pattern, "A kind, a part of a name, or a shell pattern");
  command.examples(R"(  hotlens list                     What this machine and user allow
  hotlens list 'sched:*'           The scheduler's tracepoints)");
  command.on_run([pattern] { return run_list(*pattern); });
}

}  // namespace hotlens::cli
