#include "analysis/event_choice.h"

#include <algorithm>
#include <optional>

#include "core/perf/event_names.h"
#include "support/error.h"
#include "support/text.h"

namespace hotlens {
namespace {

bool is_modifiers(std::string_view text) {
  return text.find_first_not_of("ukhIGHpPSDWebR") == std::string_view::npos;
}

// The name without the kind of core, for an event of a hybrid CPU. Otherwise the name itself.
std::string name_across_cores(std::string_view name) {
  const bool is_hybrid = name.starts_with("cpu_") && name.find('/') != std::string_view::npos;
  return is_hybrid ? "cpu" + std::string(name.substr(name.find('/'))) : std::string(name);
}

std::string list_events(const Profile& profile) {
  std::string list;
  for (const Event& event : profile.events) {
    list += fmt::format("{}{} ({})", list.empty() ? "" : ", ", event.full_name(),
                        count_of(event.sample_count, "sample"));
  }
  return list;
}

template <typename Predicate>
std::vector<EventId> events_where(const Profile& profile, Predicate predicate) {
  std::vector<EventId> found;

  for (size_t id = 0; id < profile.events.size(); ++id) {
    if (predicate(profile.events[id])) {
      found.push_back(id);
    }
  }
  return found;
}

// NAME stands for all its parts, and NAME[:PART]@SOURCE for exactly one event.
bool is_called(const Event& event, std::string_view wanted) {
  if (const std::string suffix = "@" + event.source; wanted.ends_with(suffix)) {
    return wanted.substr(0, wanted.size() - suffix.size()) == event.full_name();
  }
  return event.name == wanted || event.full_name() == wanted;
}

std::vector<EventId> find_events(const Profile& profile, const std::string& wanted) {
  auto found = events_where(profile, [&](const Event& event) { return is_called(event, wanted); });

  // `cycles:u` must not find `cycles:k`.
  if (found.empty() && wanted.find('/') == std::string::npos &&
      !is_modifiers(wanted.substr(wanted.rfind(':') + 1))) {
    const std::string base = base_event_name(wanted);
    found = events_where(profile,
                         [&](const Event& event) { return base_event_name(event.name) == base; });
  }
  if (found.empty()) {
    found = events_where(profile, [&](const Event& event) {
      return event.name.starts_with(wanted) || event.name.ends_with(":" + wanted) ||
             event.source == wanted;
    });
  }

  if (found.empty()) {
    throw Error("{}: no event is called {}. It has {}.", profile.metadata.file_name, wanted,
                list_events(profile));
  }
  return found;
}

// The parts of an event are one measure. Two perf events of one name are not: each counts it all.
void add_to_measures(const Profile& profile, EventId id, std::vector<Measure>& measures) {
  const Event& event = profile.events[id];

  for (Measure& measure : measures) {
    const Event& other = profile.events[measure.events.front()];
    if (other.name == event.name && other.unit == event.unit &&
        other.identity() != event.identity()) {
      measure.events.push_back(id);
      return;
    }
  }
  measures.push_back({event.name, {id}, event.unit, event.is_measured_by_weight, event.is_precise});
}

// On and off the CPU together. Empty unless the profile has waits, and no event called so.
std::optional<Measure> wall_measure(const Profile& profile) {
  Measure wall = {.name = "wall", .unit = Unit::nanoseconds, .is_measured_by_weight = true};
  wall.events =
      events_where(profile, [](const Event& event) { return event.name == off_cpu_event; });
  if (wall.events.empty() || std::ranges::count(profile.events, wall.name, &Event::name) != 0) {
    return std::nullopt;
  }

  const auto clocks = events_where(profile, [](const Event& event) {
    const std::string base = base_event_name(event.name);
    return event.unit == Unit::nanoseconds && (event.source == "software" || base == "cpu");
  });
  if (clocks.empty()) {
    throw Error("{}: only time adds up with waits, and it has {}. Record with -e cpu-clock.",
                profile.metadata.file_name, list_events(profile));
  }

  // Where a JVM's agent has sampled beside the kernel, its samples are a part of the same event.
  const Event& clock = profile.events[clocks.front()];
  std::ranges::copy_if(clocks, std::back_inserter(wall.events), [&](EventId id) {
    const Event& other = profile.events[id];
    return id == clocks.front() ||
           (other.name == clock.name && other.identity() != clock.identity());
  });
  return wall;
}

}  // namespace

std::string base_event_name(std::string_view name) {
  // Between the slashes are the event, after a kind of core, or the event's terms.
  if (name.find('/') != std::string_view::npos) {
    const std::string_view prefix = take_until(name, '/');
    std::string_view terms = take_until(name, '/');
    const std::string_view first_term = take_until(terms, ',');
    name =
        first_term.empty() || first_term.find('=') != std::string_view::npos ? prefix : first_term;
  }

  const size_t colon = name.rfind(':');
  if (colon != std::string_view::npos && is_modifiers(name.substr(colon + 1))) {
    name = name.substr(0, colon);
  }

  return std::string(perf::without_alias(name));
}

std::vector<Measure> choose_measures(const Profile& profile, std::span<const std::string> wanted) {
  const bool wants_wall = std::ranges::find(wanted, "wall") != wanted.end();
  if (const auto wall = wants_wall ? wall_measure(profile) : std::nullopt) {
    if (wanted.size() != 1) {
      throw Error::usage("--event wall is the sum of other events, so it goes alone");
    }
    return {*wall};
  }

  std::vector<EventId> ids;
  if (wanted.empty()) {
    ids = events_where(profile, [](const Event& event) { return event.sample_count != 0; });
  }

  for (const std::string& name : wanted) {
    for (const EventId id : find_events(profile, name)) {
      if (std::ranges::find(ids, id) == ids.end()) {
        ids.push_back(id);
      }
    }
  }

  std::vector<Measure> measures;
  measures.reserve(ids.size());
  for (const EventId id : ids) {
    add_to_measures(profile, id, measures);
  }
  return measures;
}

Measure choose_one_measure(const Profile& profile, std::span<const std::string> wanted) {
  const std::vector<Measure> candidates = choose_measures(profile, wanted);
  if (candidates.empty()) {
    return {};
  }

  Measure measure = candidates.front();
  const std::string shared_name = name_across_cores(measure.name);

  for (const Measure& other : std::span(candidates).subspan(1)) {
    if (other.name != candidates.front().name && name_across_cores(other.name) == shared_name) {
      measure.name = shared_name;
      measure.events.insert(measure.events.end(), other.events.begin(), other.events.end());
    } else if (!wanted.empty()) {
      throw Error::usage("this command takes one event, but --event matches both {} and {}",
                         candidates.front().name, other.name);
    }
  }
  return measure;
}

}  // namespace hotlens
