#include "sources/jfr/side_recordings.h"

#include <algorithm>
#include <filesystem>

#include "sources/jfr/outer_pids.h"
#include "sources/jfr/reader.h"
#include "sources/side_folder.h"
#include "support/text.h"

namespace hotlens::jfr {
namespace {

// perf's name may have modifiers, or a kind of core around it.
bool is_same_event(std::string_view perf_name, std::string_view agent_name) {
  const auto is_named = [&](std::string_view name) {
    const size_t start = perf_name.find(name);
    if (start == std::string_view::npos) {
      return false;
    }

    const std::string_view rest = perf_name.substr(start + name.size());
    return (start == 0 || perf_name[start - 1] == '/') &&
           (rest.empty() || rest.front() == ':' || rest.front() == '/');
  };

  return agent_name == "cpu" ? is_named("cpu-clock") || is_named("task-clock")
                             : is_named(agent_name);
}

// Gives the agent's events the names that perf has for them, so that queries add the two up.
// Returns which of perf's events those are.
std::vector<bool> join_events(std::vector<Event>& events, size_t perf_events) {
  std::vector<bool> is_joined(events.size());

  for (Event& event : std::span(events).subspan(perf_events)) {
    const std::string agent_name = event.name;
    for (size_t id = perf_events; id-- > 0;) {
      if (is_same_event(events[id].name, agent_name) && events[id].unit == event.unit) {
        event.name = events[id].name;
        is_joined[id] = true;
      }
    }
  }
  return is_joined;
}

struct TimeSpan {
  uint64_t first_ns = UINT64_MAX;
  uint64_t last_ns = 0;
};

// By process. Before and after, as while the JVM starts, perf's samples are all there is.
std::vector<TimeSpan> times_with_agent(const Profile& profile, size_t perf_events) {
  std::vector<TimeSpan> spans(profile.processes.size());
  const SampleColumns& samples = profile.samples;

  for (size_t row = 0; row < samples.size(); ++row) {
    if (samples.event[row] >= perf_events) {
      TimeSpan& span = spans[profile.threads[samples.thread[row]].process];
      span = {std::min(span.first_ns, samples.time_ns[row]), samples.time_ns[row]};
    }
  }
  return spans;
}

void drop_doubles(Profile& profile, const std::vector<bool>& is_joined,
                  const std::vector<TimeSpan>& spans) {
  const SampleColumns all = std::exchange(profile.samples, {});

  for (size_t row = 0; row < all.size(); ++row) {
    const Sample sample = all.at(row);
    const TimeSpan& span = spans[profile.threads[sample.thread].process];

    if (is_joined[sample.event] && sample.time_ns >= span.first_ns &&
        sample.time_ns <= span.last_ns) {
      --profile.events[sample.event].sample_count;
      --profile.diagnostics.sample_records;
      ++profile.diagnostics.oddities["perf's samples of JVMs, replaced by the agent's"];
    } else {
      profile.samples.push_back(sample);
    }
  }
}

}  // namespace

std::vector<std::string> recordings_in(const std::string& folder) {
  std::vector<std::pair<WallTime, std::string>> found;
  std::error_code ignored;

  for (const auto& entry : std::filesystem::directory_iterator(folder, ignored)) {
    const auto status =
        entry.path().extension() == ".jfr" ? file_status(entry.path()) : std::nullopt;
    if (status && status->is_regular && status->size != 0) {
      found.emplace_back(status->created.value_or(WallTime()), entry.path());
    }
  }
  std::ranges::sort(found);

  std::vector<std::string> paths;
  paths.reserve(found.size());
  for (auto& [created, path] : found) {
    paths.push_back(std::move(path));
  }
  return paths;
}

std::optional<int32_t> pid_in_name(std::string_view path) {
  std::string_view name = file_name_of(path);
  take_until(name, '-');
  return parse_integer<int32_t>(take_until(name, '-'));
}

void add_side_recordings(const std::string& folder, const LoadContext& context,
                         LoadedProfile& loaded) {
  std::vector<MappedFile> files;
  std::vector<NamedBytes> contents;
  for (const std::string& path : recordings_in(folder)) {
    contents.push_back({path, files.emplace_back(File::open(path)).bytes()});
  }
  if (files.empty()) {
    return;
  }

  Profile& profile = loaded.profile;
  const size_t perf_events = profile.events.size();

  find_outer_pids(profile, contents);
  add_recordings(contents, context, loaded);
  std::ranges::for_each(files, &MappedFile::verify);

  drop_doubles(profile, join_events(profile.events, perf_events),
               times_with_agent(profile, perf_events));
}

std::optional<LoadedProfile> read_unfinished(const std::string& path, const LoadContext& context) {
  LoadedProfile loaded;
  std::vector<std::string>& warnings = loaded.profile.diagnostics.warnings;
  const std::string folder = side_folder::find(path, unfinished_recording_id, warnings);
  if (recordings_in(folder).empty()) {
    return std::nullopt;
  }

  warnings.push_back(path + ": `record` has not finished it. Reading the files in " + folder);
  add_side_recordings(folder, context, loaded);
  return loaded;
}

}  // namespace hotlens::jfr
