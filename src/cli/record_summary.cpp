#include "cli/record_summary.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "cli/text_table.h"
#include "sources/default_recording.h"
#include "support/error.h"
#include "support/text.h"

namespace hotlens::cli {
namespace {

using record::Summary;

// Prints nothing where standard error is closed, which must not change the exit status.
void print_to_standard_error(const std::function<void(Output&)>& print) {
  try {
    Output output(File(fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0), "standard error"));
    print(output);
    output.commit();
  } catch (const Error&) {
    return;
  }
}

std::string describe_event(const Summary::EventTotal& event) {
  // With fewer samples the rate is mostly chance.
  constexpr uint64_t fewest_for_rate = 100;

  std::string text = fmt::format("{} of {}", count_of(event.samples, "sample"), event.name);
  if (event.counted_ns != 0 && event.samples >= fewest_for_rate) {
    text += fmt::format(" ({} per CPU second)",
                        format_count(std::lround(1e9 * event.samples / event.counted_ns)));
  }
  return text;
}

std::string describe_stacks(const Summary& summary, uint64_t samples) {
  const auto& ends = summary.stack_ends;
  const uint64_t whole = ends[static_cast<size_t>(StackEnd::complete)];
  if (whole == samples) {
    return "All stacks are complete";
  }

  const auto commonest = std::max_element(ends.begin() + 1, ends.end()) - ends.begin();
  return fmt::format("{} incomplete ({}, mostly: {})", count_of(samples - whole, "stack"),
                     format_share(static_cast<double>(samples - whole) / samples),
                     describe(static_cast<StackEnd>(commonest)));
}

std::string describe_losses(const Summary& summary) {
  std::string text = summary.lost == 0 ? "no sample was lost"
                                       : count_of(summary.lost, "sample") + " lost: lower -F";
  if (summary.throttles != 0) {
    text += fmt::format("; the kernel throttled sampling {}", count_of(summary.throttles, "time"));
  }
  return text;
}

void print_hottest(const Summary& summary, Output& output) {
  TextTable table;
  table.add_column({"Self"});
  table.add_column({"Function", TextTable::Kind::text});
  table.add_column({"Module", TextTable::Kind::text});

  for (const Summary::HotFunction& function : summary.hottest) {
    table.add_row({{format_share(function.share), style_of_share(function.share)},
                   {function.name},
                   {function.module, Style::faint}});
  }

  output.write("\n");
  table.print(output);
  output.write("\n");
}

}  // namespace

void print_record_summary(const Summary& summary, const std::string& path) {
  std::string events;
  for (const Summary::EventTotal& event : summary.events) {
    events += (events.empty() ? "" : ", ") + describe_event(event);
  }

  const uint64_t samples =
      std::accumulate(summary.stack_ends.begin(), summary.stack_ends.end(), uint64_t{0});

  print_to_standard_error([&](Output& output) {
    output.print("Recorded {} to {} ({}): {}\n", format_duration(summary.duration_ns),
                 printable(path), format_bytes(summary.file_size), printable(events));
    if (samples == 0) {
      output.write(
          "Nothing ran long enough to be sampled. Raise -F, or see waits with --off-cpu.\n");
      return;
    }

    output.print("{}; {}.\n", describe_stacks(summary, samples), describe_losses(summary));
    if (!summary.hottest.empty()) {
      print_hottest(summary, output);
    }
  });
}

void print_next_step(const std::string& path, bool shows_waits) {
  const bool is_default = path == default_native_recording || path == default_jvm_recording;

  print_to_standard_error([&](Output& output) {
    output.print("Next: hotlens report{}{}\n",
                 is_default ? "" : " " + printable(shell_quoted(path)),
                 shows_waits ? " --event wall --tree top-down" : "");
  });
}

}  // namespace hotlens::cli
