#include "fleet/recording.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <set>

#include "analysis/diff/like_with_like.h"
#include "analysis/event_choice.h"
#include "sources/origin_labels.h"

namespace hotlens::fleet {
namespace {

constexpr uint64_t second_ns = 1'000'000'000;
constexpr uint64_t day_ns = 24 * 3600 * second_ns;

std::string busiest_process(const Profile& profile) {
  std::vector<uint64_t> counts(profile.processes.size());
  for (const ThreadId thread : profile.samples.thread) {
    ++counts[profile.threads[thread].process];
  }

  const auto busiest = std::ranges::max_element(counts);
  const std::string name =
      busiest != counts.end() ? profile.processes[busiest - counts.begin()].name : "";
  return name.empty() ? "unknown" : name;
}

// By EventId. Recorders' words for one thing become one name, but two events that each count it all
// keep apart.
std::vector<std::string> name_events(const Profile& profile) {
  std::vector<Measure> measures = choose_measures(profile, {});
  measures.insert(measures.begin(), choose_one_measure(profile, {}));

  std::vector<std::string> names(profile.events.size());
  std::set<std::string> taken;

  for (const Measure& measure : measures) {
    if (measure.events.empty() || !names[measure.events.front()].empty()) {
      continue;
    }

    std::string name = diff::kind_of(measure);
    for (int number = 1; !taken.insert(name).second; ++number) {
      name = number == 1 ? measure.name : fmt::format("{}#{}", measure.name, number);
    }
    for (const EventId event : measure.events) {
      names[event] = name;
    }
  }
  return names;
}

// A recording that does not say when it was made ended when its file was last written.
uint64_t start_of(const LoadedProfile& loaded) {
  if (const uint64_t start_ns = loaded.profile.start_wall_ns()) {
    return start_ns;
  }

  const auto status =
      loaded.files.front() != "-" ? file_status(loaded.files.front()) : std::nullopt;
  const WallTime end = status ? status->modified : std::chrono::system_clock::now();
  const uint64_t end_ns = std::max<int64_t>(end.time_since_epoch().count(), 0);
  return end_ns - std::min(loaded.profile.duration_ns(), end_ns);
}

}  // namespace

Recording::Recording(const LoadedProfile& loaded, Tags tags)
    : loaded_(loaded),
      stacks_(loaded),
      tags_(std::move(tags)),
      event_names_(name_events(loaded.profile)),
      has_exact_times_(loaded.profile.start_wall_ns() != 0 &&
                       loaded.profile.samples.first_time_ns != 0),
      start_wall_ns_(start_of(loaded)) {
  const Profile& profile = loaded.profile;

  if (tags_.service.empty()) {
    tags_.service = busiest_process(profile);
  }
  cut_into_pieces();
}

void Recording::cut_into_pieces() {
  const Profile& profile = loaded_.profile;
  const SampleColumns& columns = profile.samples;

  // Without any time, only its stacks tell a profile from another.
  const bool goes_by_stacks = columns.last_time_ns == 0 && profile.start_wall_ns() == 0;
  std::map<uint64_t, Piece> by_day;

  for (uint32_t sample = 0; sample < columns.size(); ++sample) {
    const uint64_t time_ns = wall_time_ns(sample);

    // A guessed time differs from copy to copy, and so would the cut at midnight.
    Piece& piece = by_day[(has_exact_times_ ? time_ns : start_wall_ns_) / day_ns];
    if (piece.samples.empty()) {
      piece.content.add(profile.metadata.hostname);
    }
    piece.samples.push_back(sample);
    piece.sample_count += columns.count(sample);
    piece.first_ns = std::min(piece.first_ns, time_ns);
    piece.last_ns = std::max(piece.last_ns, time_ns);

    piece.content.add(profile.start_wall_ns() != 0 ? time_ns : columns.time_ns[sample])
        .add(profile.threads[columns.thread[sample]].tid)
        .add(columns.weight[sample])
        .add(goes_by_stacks ? stacks_.id_of(columns.stack[sample]) : 0);
  }

  for (auto& [day, piece] : by_day) {
    piece.day = fmt::format("{:%F}", fmt::gmtime(static_cast<time_t>(day * day_ns / second_ns)));
    pieces_.push_back(std::move(piece));
  }
}

uint64_t Recording::source() const {
  const Profile& profile = loaded_.profile;
  const Thread& first = profile.threads[profile.samples.thread.front()];
  const std::string host = profile.metadata.hostname.empty()
                               ? labels_of(no_labels)[std::string(host_label)]
                               : profile.metadata.hostname;

  return ContentHash().add(host).add(profile.processes[first.process].pid).value();
}

uint64_t Recording::wall_time_ns(size_t sample) const {
  const SampleColumns& columns = loaded_.profile.samples;
  return start_wall_ns_ + (columns.time_ns[sample] - columns.first_time_ns);
}

// The user's tags go over the samples' own labels, and those over the recording's origin.
std::map<std::string, std::string> Recording::labels_of(LabelSetId set) const {
  const Profile& profile = loaded_.profile;
  std::map<std::string, std::string> labels = tags_.labels;

  for (const LabelId label : profile.labels.labels_of(set)) {
    labels.emplace(profile.labels[label].key, profile.labels[label].value);
  }
  labels.emplace(file_label, profile.metadata.file_name);
  if (!profile.metadata.hostname.empty()) {
    labels.emplace(host_label, profile.metadata.hostname);
  }
  return labels;
}

}  // namespace hotlens::fleet
