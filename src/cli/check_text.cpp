// The findings of `hotlens check`, for people.
#include <algorithm>

#include "analysis/advice.h"
#include "cli/check_formats.h"
#include "cli/style.h"
#include "support/text.h"

namespace hotlens::cli {
namespace {

constexpr size_t longest_short_list = 5;
constexpr double negligible_share = 0.01;

class CheckPrinter {
 public:
  CheckPrinter(const LoadedProfile& loaded, const Trust& trust, bool is_verbose, Output& output)
      : loaded_(loaded),
        profile_(loaded.profile),
        trust_(trust),
        is_verbose_(is_verbose),
        output_(output),
        painter_(output.descriptor()) {}

  void print() {
    print_recording();
    if (trust_.samples != 0) {
      print_stacks();
      print_names();
    }
    print_losses();
    print_counters();
    print_remarks();
    if (is_verbose_) {
      print_modules();
    }
  }

 private:
  void line(size_t indent, std::string_view text, Style style = Style::plain) {
    output_.print("{:{}}{}\n", "", indent, painter_.paint(printable(text), style));
  }

  void verdict(std::string_view topic, double bad_share, std::string_view text) {
    const Style style = bad_share < negligible_share ? Style::good : Style::warm;
    output_.print("\n{} {}\n", painter_.paint(topic, Style::heading), painter_.paint(text, style));
  }

  std::string amount(uint64_t samples) const {
    return fmt::format("{} ({})", count_of(samples, "sample"), format_share(trust_.share(samples)));
  }

  // Calls print() for the first few entries, or for all if asked.
  template <typename Entry, typename Print>
  void list(const std::vector<Entry>& entries, size_t indent, Print print) {
    const size_t shown =
        is_verbose_ ? entries.size() : std::min(entries.size(), longest_short_list);

    std::for_each_n(entries.begin(), shown, print);
    if (shown < entries.size()) {
      line(indent, fmt::format("and {} more (--verbose lists them)", entries.size() - shown),
           Style::faint);
    }
  }

  void print_recording() {
    const Metadata& metadata = profile_.metadata;
    line(0,
         fmt::format("{}: {}", metadata.file_name,
                     count_of(profile_.diagnostics.sample_records, "sample")),
         Style::heading);

    for (const Event& event : profile_.events) {
      const bool shows_source = metadata.jvm_recorder != JvmRecorder::none;
      line(2, fmt::format("{}: {}{}", event.full_name(), count_of(event.sample_count, "sample"),
                          shows_source ? fmt::format(" ({})", event.source) : ""));
    }
    if (!metadata.hostname.empty()) {
      line(2,
           fmt::format("recorded on {} ({} {})", metadata.hostname, metadata.architecture,
                       metadata.os_release),
           Style::faint);
    }
    if (!metadata.command.empty()) {
      line(2, "by " + metadata.command, Style::faint);
    }
    if (metadata.jvm_recorder != JvmRecorder::none && !metadata.recorder.empty()) {
      line(2, "with " + metadata.recorder, Style::faint);
    }
  }

  void print_stacks() {
    const uint64_t broken = trust_.incomplete_samples();
    verdict(
        "Stacks:", trust_.share(broken),
        format_share(trust_.share(trust_.samples - broken)) + " reach the entry of their thread");

    for (const IncompleteStacks& entry : trust_.incomplete) {
      line(2, fmt::format("{}: {}", describe(entry.reason), amount(entry.samples)));
      list(entry.breaks, 4, [&](const IncompleteStacks::Break& place) {
        line(4, fmt::format("{} in {}", format_count(place.samples),
                            profile_.codes[place.code].name()));
      });
      line(4, "Fix: " + entry.fix);
    }
  }

  void print_names() {
    const uint64_t unnamed = trust_.unnamed_samples();
    verdict("Names:", trust_.share(unnamed),
            format_share(trust_.share(trust_.samples - unnamed)) +
                " of samples are in a named function");

    list(trust_.unnamed, 2, [&](const UnnamedSamples& entry) {
      line(2, fmt::format("{}: {}: {}", profile_.codes[entry.code].name(), amount(entry.samples),
                          entry.cause));
      print_attempts(entry.attempts);
      line(4, "Fix: " + entry.fix);
    });
  }

  void print_attempts(const Attempts& attempts) {
    for (const Attempt& attempt : attempts) {
      line(4, fmt::format("{}: {}", attempt.path, attempt.outcome),
           attempt.outcome == "not found" ? Style::faint : Style::plain);
    }
  }

  void print_losses() {
    const std::string lost =
        fmt::format("{} ({})", count_of(trust_.lost, "sample"), format_share(trust_.lost_share));
    verdict("Lost:", trust_.lost_share, trust_.lost == 0 ? "nothing" : lost);

    if (trust_.lost != 0) {
      line(2, fmt::format("Fix: {}", fix_for_lost_samples(profile_)));
    }
    if (const uint64_t throttles = profile_.diagnostics.throttles) {
      line(2, fmt::format("The kernel paused sampling {}, so busy periods are under-counted.",
                          count_of(throttles, "time")));
      line(2, fmt::format("Fix: {}", fix_for_throttling));
    }
  }

  void print_counters() {
    if (profile_.diagnostics.counters.empty()) {
      return;
    }

    output_.write("\n");
    line(0, "The JVM agent's counters:", Style::heading);
    for (const auto& [name, count] : profile_.diagnostics.counters) {
      line(2, fmt::format("{}: {}", name, format_count(count)));
    }
  }

  void print_remarks() {
    const Diagnostics& diagnostics = profile_.diagnostics;
    if (trust_.remarks.empty() && diagnostics.oddities.empty() && diagnostics.warnings.empty() &&
        diagnostics.notes.empty()) {
      return;
    }

    output_.write("\n");
    line(0, "Notes:", Style::heading);
    for (const std::string& warning : diagnostics.warnings) {
      line(2, warning);
    }
    for (const std::string& note : diagnostics.notes) {
      line(2, note);
    }
    for (const auto& [description, count] : diagnostics.oddities) {
      line(2, fmt::format("{}: {}", description, format_count(count)));
    }
    list(trust_.remarks, 2, [&](const ModuleRemark& remark) {
      line(2, fmt::format("{}, with {}: {}", profile_.codes[remark.code].name(),
                          amount(remark.samples), remark.text));
    });
  }

  void print_modules() {
    output_.write("\n");
    line(0, "Files:", Style::heading);

    for (const CodeId code : profile_.used_codes()) {
      const Attempts attempts = all_attempts(*loaded_.modules[code]);
      if (!attempts.empty()) {
        line(2,
             fmt::format("{} {}", profile_.codes[code].path, profile_.codes[code].build_id.hex()));
        print_attempts(attempts);
      }
    }
  }

  const LoadedProfile& loaded_;
  const Profile& profile_;
  const Trust& trust_;
  bool is_verbose_;
  Output& output_;
  Painter painter_;
};

}  // namespace

void print_check_text(const LoadedProfile& loaded, const Trust& trust, bool is_verbose,
                      Output& output) {
  CheckPrinter(loaded, trust, is_verbose, output).print();
}

}  // namespace hotlens::cli
