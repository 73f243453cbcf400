// The answers about whole recordings.
#include <algorithm>

#include "analysis/findings.h"
#include "support/terminal.h"
#include "views/routes.h"

namespace hotlens::views {
namespace {

constexpr size_t most_loss_marks = 10'000;

Json describe_recording(const ViewedRun& run) {
  const Profile& profile = run.loaded->profile;
  const Metadata& metadata = profile.metadata;

  return {{"file", printable(metadata.file_name)},
          {"isBefore", run.side == diff::Side::before},
          {"command", printable(metadata.command)},
          {"host", printable(metadata.hostname)},
          {"system", printable(metadata.os_release)},
          {"architecture", printable(metadata.architecture)},
          {"cpu", printable(metadata.cpu)},
          {"recorder", printable(metadata.recorder)},
          {"duration", profile.samples.last_time_ns - profile.samples.first_time_ns},
          {"samples", profile.diagnostics.sample_records}};
}

// Those with samples. In each process, the busiest come first.
Json describe_processes(const Selection& selection) {
  const Profile& profile = selection.profile();
  std::vector<uint64_t> thread_samples(profile.threads.size());
  std::vector<uint64_t> thread_weights(profile.threads.size());

  selection.for_each_sample([&](size_t sample, size_t measure, Cost cost) {
    thread_samples[profile.samples.thread[sample]] += cost.samples;
    thread_weights[profile.samples.thread[sample]] += measure == 0 ? cost.weight : 0;
  });

  std::vector<ThreadId> threads;
  for (ThreadId thread = 0; thread < profile.threads.size(); ++thread) {
    if (thread_samples[thread] != 0) {
      threads.push_back(thread);
    }
  }
  std::ranges::stable_sort(threads, std::greater(),
                           [&](ThreadId id) { return thread_weights[id]; });

  Json processes = Json::array();
  HashMap<ProcessId, size_t> positions;
  for (const ThreadId id : threads) {
    const Thread& thread = profile.threads[id];
    const auto [position, is_new] = positions.try_emplace(thread.process, processes.size());
    if (is_new) {
      const Process& process = profile.processes[thread.process];
      processes.push_back({{"pid", process.pid}, {"name", printable(process.name)}});
    }

    processes[position->second]["threads"].push_back(
        {{"id", id}, {"tid", thread.tid}, {"name", printable(thread.name)}});
  }
  return processes;
}

Json describe_losses(const Profile& profile) {
  const std::vector<Loss>& losses = profile.diagnostics.losses;
  const size_t per_mark = losses.size() / most_loss_marks + 1;
  Json marks = Json::array();

  for (size_t first = 0; first < losses.size(); first += per_mark) {
    uint64_t samples = 0;
    for (size_t index = first; index < std::min(first + per_mark, losses.size()); ++index) {
      samples += losses[index].samples;
    }

    const auto [first_ns, last_ns] = profile.time_span();
    const uint64_t time_ns = std::clamp(losses[first].time_ns, first_ns, last_ns);
    marks.push_back({{"time", time_ns - first_ns}, {"samples", samples}});
  }
  return marks;
}

Json describe_kinds() {
  Json kinds = Json::array();
  for (const FrameKindLook& look : frame_kind_looks) {
    kinds.push_back({{"name", look.name},
                     {"hue", look.hue},
                     {"saturation", look.saturation},
                     {"lightness", look.lightness}});
  }
  return kinds;
}

Json describe_finding(const Finding& finding) {
  constexpr std::array<std::string_view, 3> roles = {"fact", "aside", "fix"};
  Json lines = Json::array();

  for (const auto& [depth, text, role] : finding.lines) {
    lines.push_back(
        {{"depth", depth}, {"text", printable(text)}, {"role", roles[static_cast<size_t>(role)]}});
  }
  return {{"topic", finding.topic},
          {"verdict", finding.verdict},
          {"isGood", finding.is_good},
          {"lines", std::move(lines)}};
}

}  // namespace

Json answer_overview(const Stage& stage, const Query& /*query*/) {
  const Setup& setup = stage.setup();
  const Profile& profile = setup.first().profile;

  Json recordings = Json::array();
  for (const ViewedRun& run : setup.runs) {
    recordings.push_back(describe_recording(run));
  }

  Json events = Json::array();
  for (const Measure& event : stage.events()) {
    events.push_back(event.name);
  }

  const bool has_times = !setup.is_comparison() && profile.samples.last_time_ns != 0;
  return {{"version", HOTLENS_VERSION},
          {"recordings", std::move(recordings)},
          {"events", std::move(events)},
          {"labels", profile.labels.keys()},
          {"kinds", describe_kinds()},
          {"givenFilters", printable(setup.given_filters)},
          {"hasTimes", has_times},
          {"processes", setup.is_comparison() ? Json::array()
                                              : describe_processes(stage.scene({})->selection())},
          {"losses", has_times ? describe_losses(profile) : Json::array()}};
}

Json answer_totals(const Stage& stage, const Query& query) {
  return {{"columns", describe_columns(*stage.scene(query))}};
}

Json answer_findings(const Stage& stage, const Query& query) {
  const FilterSteps steps(query);
  Json recordings = Json::array();

  for (size_t run = 0; run < stage.setup().runs.size(); ++run) {
    const LoadedProfile& loaded = *stage.setup().runs[run].loaded;
    const Selection selection(loaded, measures_to_check(loaded.profile, stage.setup().events),
                              steps.filter_for(stage.setup(), stage.catalog(), run),
                              stage.setup().threads);

    Json& findings = recordings.emplace_back(Json::array());
    for (const Finding& finding : describe_findings(loaded, assess_trust(selection), false)) {
      findings.push_back(describe_finding(finding));
    }
  }
  return {{"byRecording", std::move(recordings)}};
}

}  // namespace hotlens::views
