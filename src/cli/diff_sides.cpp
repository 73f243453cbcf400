#include "cli/diff_sides.h"

#include <algorithm>

#include "analysis/diff/like_with_like.h"
#include "cli/each_recording.h"
#include "support/error.h"

namespace hotlens::cli {
namespace {

// Values of one key are alternatives, so a side's own value has to replace the common ones.
void narrow_to(const SideOptions::Part& part, Filter& filter) {
  const auto key_of = [](std::string_view pair) { return pair.substr(0, pair.find('=')); };

  for (const std::string& label : part.labels) {
    std::erase_if(filter.labels,
                  [&](const std::string& common) { return key_of(common) == key_of(label); });
  }
  filter.labels.insert(filter.labels.end(), part.labels.begin(), part.labels.end());

  if (!part.time.empty()) {
    filter.time = parse_time_range(part.time);
  }
}

}  // namespace

void add_side_options(Command& command, SideOptions& options) {
  command.begin_group("Comparing");
  command.list("--before", "FILE", options.before_paths,
               "A run from before the change, or a folder of such runs");
  command.text("--before-time", "START..END", options.before.time, "The span that is before");
  command.text("--after-time", "START..END", options.after.time, "The span that is after");
  command.list("--before-label", "KEY=VALUE", options.before.labels, "The samples that are before");
  command.list("--after-label", "KEY=VALUE", options.after.labels, "The samples that are after");
  command.choice("--per", {"run", "second"}, options.per,
                 "What a cost is taken over (default: run; second for spans)");
  command.number("--confidence", {50.0, 99.9999}, options.confidence_percent,
                 "In percent, for all rows together (default: 99)");
  command.number("--noise-floor", {0.0, 100.0}, options.noise_floor_percent,
                 "Percent of the whole that a change must exceed (default: 1.6 / runs a side)");
}

void split_paths(std::vector<std::string>& paths, SideOptions& sides) {
  const auto divider = std::ranges::find(paths, "vs");
  std::vector<std::string>& before = sides.before_paths;

  if (divider != paths.end()) {
    if (divider == paths.begin() || divider + 1 == paths.end()) {
      throw Error::usage("`vs` goes between the runs before and the runs after");
    }
    before.insert(before.end(), paths.begin(), divider);
    paths.erase(paths.begin(), divider + 1);
  } else if (paths.size() == 2 && before.empty()) {
    before = {paths.front()};
    paths.erase(paths.begin());
  } else if (paths.size() > 2 && !sides.has_before()) {
    throw Error::usage("put the word `vs` between the runs before and the runs after");
  }

  if (!sides.has_before()) {
    throw Error::usage(
        "give BEFORE and AFTER, or one recording with --before-time or --before-label. See "
        "`hotlens diff --help`.");
  }

  // Otherwise the side after would hold the side before.
  if (before.empty() && sides.after.time.empty() && sides.after.labels.empty()) {
    throw Error::usage("say which part of the recording is after: --after-time or --after-label");
  }
}

Sides::Sides(const ReadingOptions& reading, const SideOptions& options, bool needs_lines)
    : options_(options) {
  // A mistyped span should not have to wait for the recordings.
  Filter unused;
  narrow_to(options.before, unused);
  narrow_to(options.after, unused);

  if (options.before_paths.empty()) {
    const auto both = std::make_shared<Reading>(reading, needs_lines);
    add_run(diff::Side::before, both);
    add_run(diff::Side::after, both);
  } else {
    ReadingOptions before = reading;
    before.paths = options.before_paths;

    for_each_recording(before, needs_lines,
                       [this](const auto& run) { add_run(diff::Side::before, run); });
    for_each_recording(reading, needs_lines,
                       [this](const auto& run) { add_run(diff::Side::after, run); });
  }
  select(reading.events);
}

void Sides::add_run(diff::Side side, std::shared_ptr<Reading> reading) {
  Filter filter = reading->filter();
  narrow_to(side == diff::Side::before ? options_.before : options_.after, filter);

  runs_.push_back({.side = side, .time = filter.time});
  readings_.push_back(std::move(reading));
  filters_.push_back(std::move(filter));
}

void Sides::select(std::span<const std::string> events) {
  std::vector<const LoadedProfile*> profiles;
  for (const auto& reading : readings_) {
    profiles.push_back(&reading->loaded());
  }

  const std::vector<Measure> measures = diff::choose_common_measure(profiles, events);
  diff::fit_filters(profiles, filters_);

  for (size_t run = 0; run < runs_.size(); ++run) {
    runs_[run].selection =
        &selections_.emplace_back(*profiles[run], std::vector{measures[run]}, filters_[run]);

    if (runs_[run].selection->sample_count() == 0) {
      throw Error("{}: the chosen event and filters leave no samples for the side {}",
                  profiles[run]->profile.metadata.file_name, side_name(runs_[run].side));
    }
  }
}

diff::ComparisonOptions Sides::comparison_options(std::string by) const {
  const bool has_spans = !options_.before.time.empty() || !options_.after.time.empty();

  diff::ComparisonOptions options = {
      .by = std::move(by),
      .is_per_second = options_.per.empty() ? has_spans : options_.per == "second",
      .confidence = options_.confidence_percent / 100};
  if (options_.noise_floor_percent >= 0) {
    options.least_share = options_.noise_floor_percent / 100;
  }
  return options;
}

}  // namespace hotlens::cli
