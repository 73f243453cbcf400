#include "analysis/findings.h"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/advice.h"
#include "support/text.h"

namespace hotlens {
namespace {

using Role = Finding::Line::Role;

constexpr size_t longest_short_list = 5;
constexpr double negligible_share = 0.01;

class Describer {
 public:
  Describer(const LoadedProfile& loaded, const Trust& trust, bool is_verbose)
      : loaded_(loaded), profile_(loaded.profile), trust_(trust), is_verbose_(is_verbose) {}

  std::vector<Finding> describe_all() {
    if (trust_.samples != 0) {
      describe_stacks();
      describe_names();
    }
    describe_losses();
    describe_counters();
    describe_remarks();
    if (is_verbose_) {
      describe_modules();
    }

    std::erase_if(findings_, [](const Finding& finding) {
      return finding.verdict.empty() && finding.lines.empty();
    });
    return std::move(findings_);
  }

 private:
  void begin(std::string topic, std::string verdict = "", double bad_share = 0) {
    findings_.push_back({std::move(topic), std::move(verdict), bad_share < negligible_share});
  }

  void line(uint32_t depth, std::string_view text, Role role = Role::fact) {
    findings_.back().lines.push_back({depth, std::string(text), role});
  }

  std::string amount(uint64_t samples) const {
    return fmt::format("{} ({})", count_of(samples, "sample"), format_share(trust_.share(samples)));
  }

  // Calls describe_entry() for the first few entries, or for all if asked.
  template <typename Entry, typename Describe>
  void list(const std::vector<Entry>& entries, uint32_t depth, Describe describe_entry) {
    const size_t shown =
        is_verbose_ ? entries.size() : std::min(entries.size(), longest_short_list);

    std::for_each_n(entries.begin(), shown, describe_entry);
    if (shown < entries.size()) {
      line(depth, fmt::format("and {} more (`check --verbose` lists them)", entries.size() - shown),
           Role::aside);
    }
  }

  void describe_stacks() {
    const uint64_t broken = trust_.incomplete_samples();
    begin("Stacks",
          format_share(trust_.share(trust_.samples - broken)) + " reach the entry of their thread",
          trust_.share(broken));

    for (const IncompleteStacks& entry : trust_.incomplete) {
      line(0, fmt::format("{}: {}", describe(entry.reason), amount(entry.samples)));
      list(entry.breaks, 1, [&](const IncompleteStacks::Break& place) {
        line(1, fmt::format("{} in {}", format_count(place.samples),
                            profile_.codes[place.code].name()));
      });
      line(1, entry.fix, Role::fix);
    }
  }

  void describe_names() {
    const uint64_t unnamed = trust_.unnamed_samples();
    begin("Names",
          format_share(trust_.share(trust_.samples - unnamed)) +
              " of samples are in a named function",
          trust_.share(unnamed));

    list(trust_.unnamed, 0, [&](const UnnamedSamples& entry) {
      line(0, fmt::format("{}: {}: {}", profile_.codes[entry.code].name(), amount(entry.samples),
                          entry.cause));
      describe_attempts(entry.attempts);
      line(1, entry.fix, Role::fix);
    });
  }

  void describe_attempts(const Attempts& attempts) {
    for (const Attempt& attempt : attempts) {
      line(1, fmt::format("{}: {}", attempt.path, attempt.outcome),
           attempt.outcome == "not found" ? Role::aside : Role::fact);
    }
  }

  void describe_losses() {
    const std::string lost =
        fmt::format("{} ({})", count_of(trust_.lost, "sample"), format_share(trust_.lost_share));
    begin("Lost", trust_.lost == 0 ? "nothing" : lost, trust_.lost_share);

    if (trust_.lost != 0) {
      line(0, fix_for_lost_samples(profile_), Role::fix);
    }
    if (const uint64_t throttles = profile_.diagnostics.throttles) {
      line(0, fmt::format("The kernel paused sampling {}, so busy periods are under-counted.",
                          count_of(throttles, "time")));
      line(0, fix_for_throttling, Role::fix);
    }
  }

  void describe_counters() {
    begin("The JVM agent's counters");
    for (const auto& [name, count] : profile_.diagnostics.counters) {
      line(0, fmt::format("{}: {}", name, format_count(count)));
    }
  }

  void describe_remarks() {
    const Diagnostics& diagnostics = profile_.diagnostics;

    begin("Notes");
    for (const std::string& warning : diagnostics.warnings) {
      line(0, warning);
    }
    for (const std::string& note : diagnostics.notes) {
      line(0, note);
    }
    for (const auto& [description, count] : diagnostics.oddities) {
      line(0, fmt::format("{}: {}", description, format_count(count)));
    }
    list(trust_.remarks, 0, [&](const ModuleRemark& remark) {
      line(0, fmt::format("{}, with {}: {}", profile_.codes[remark.code].name(),
                          amount(remark.samples), remark.text));
    });
  }

  void describe_modules() {
    begin("Files");

    for (const CodeId code : profile_.used_codes()) {
      const Attempts attempts = all_attempts(*loaded_.modules[code]);
      if (!attempts.empty()) {
        line(0,
             fmt::format("{} {}", profile_.codes[code].path, profile_.codes[code].build_id.hex()));
        describe_attempts(attempts);
      }
    }
  }

  const LoadedProfile& loaded_;
  const Profile& profile_;
  const Trust& trust_;
  bool is_verbose_;
  std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> describe_findings(const LoadedProfile& loaded, const Trust& trust,
                                       bool is_verbose) {
  return Describer(loaded, trust, is_verbose).describe_all();
}

std::vector<Measure> measures_to_check(const Profile& profile,
                                       std::span<const std::string> wanted) {
  std::vector<Measure> measures = choose_measures(profile, wanted);

  std::erase_if(measures, [&](const Measure& measure) {
    return wanted.empty() && profile.events[measure.events.front()].is_read_with_another;
  });
  return measures;
}

}  // namespace hotlens
