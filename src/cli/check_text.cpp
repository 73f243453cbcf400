// The findings of `hotlens check`, for people.
#include "analysis/findings.h"
#include "cli/check_formats.h"
#include "cli/style.h"
#include "support/text.h"

namespace hotlens::cli {
namespace {

class CheckPrinter {
 public:
  explicit CheckPrinter(Output& output) : output_(output), painter_(output.descriptor()) {}

  void print_recording(const Profile& profile) {
    const Metadata& metadata = profile.metadata;
    line(0,
         fmt::format("{}: {}", metadata.file_name,
                     count_of(profile.diagnostics.sample_records, "sample")),
         Style::heading);

    for (const Event& event : profile.events) {
      const bool shows_source = metadata.jvm_recorder != JvmRecorder::none;
      line(2, fmt::format("{}: {}{}", event.full_name(), count_of(event.sample_count, "sample"),
                          shows_source ? fmt::format(" ({})", event.source) : ""));
    }
    if (!metadata.hostname.empty()) {
      const std::string system(trim(metadata.architecture + " " + metadata.os_release));
      line(2, "recorded on " + metadata.hostname + (system.empty() ? "" : " (" + system + ")"),
           Style::faint);
    }
    if (!metadata.command.empty()) {
      line(2, "by " + metadata.command, Style::faint);
    }
    if (metadata.jvm_recorder != JvmRecorder::none && !metadata.recorder.empty()) {
      line(2, "with " + metadata.recorder, Style::faint);
    }
  }

  void print_finding(const Finding& finding) {
    using Role = Finding::Line::Role;

    output_.print("\n{}{}{}\n", painter_.paint(finding.topic + ":", Style::heading),
                  finding.verdict.empty() ? "" : " ",
                  painter_.paint(finding.verdict, finding.is_good ? Style::good : Style::warm));

    for (const auto& [depth, text, role] : finding.lines) {
      line(2 + 2 * depth, role == Role::fix ? "Fix: " + text : text,
           role == Role::aside ? Style::faint : Style::plain);
    }
  }

 private:
  void line(size_t indent, std::string_view text, Style style = Style::plain) {
    output_.print("{:{}}{}\n", "", indent, painter_.paint(printable(text), style));
  }

  Output& output_;
  Painter painter_;
};

}  // namespace

void print_check_text(const LoadedProfile& loaded, const Trust& trust, bool is_verbose,
                      Output& output) {
  CheckPrinter printer(output);

  printer.print_recording(loaded.profile);
  for (const Finding& finding : describe_findings(loaded, trust, is_verbose)) {
    printer.print_finding(finding);
  }
}

}  // namespace hotlens::cli
