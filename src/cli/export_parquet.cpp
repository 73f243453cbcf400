#include "cli/export_parquet.h"

#include <set>

#include "cli/each_recording.h"
#include "cli/messages.h"
#include "fleet/dataset.h"
#include "support/error.h"
#include "support/text.h"

namespace hotlens::cli {
namespace {

// A part of a recording, once exported, could not be told from the whole by later queries.
void refuse_filters(const ReadingOptions& options) {
  const Filter& filter = options.filter;
  const auto lists = {&options.events,       &filter.processes,      &filter.threads,
                      &filter.labels,        &filter.drop_labels,    &filter.focus_functions,
                      &filter.focus_modules, &filter.drop_functions, &filter.drop_modules,
                      &filter.fold_functions};

  if (!options.time.empty() || !options.cpus.empty() || options.hides_inlines ||
      filter.collapses_recursion || !std::ranges::all_of(lists, &std::vector<std::string>::empty)) {
    throw Error::usage(
        "a dataset holds whole recordings, so --format parquet takes no filters. Give them to "
        "`hotlens query`. To add a label, use --set-label.");
  }
}

}  // namespace

void add_dataset_options(Command& command, DatasetOptions& options) {
  command.begin_group("For --format parquet");
  command.text("--service", "NAME", options.service,
               "File the samples under this name (default: that of the busiest process)");
  command.list("--set-label", "KEY=VALUE", options.labels,
               "Give every sample this label: version=1.4");
}

std::pair<std::string, std::string> split_label(const std::string& label, std::string_view option) {
  const size_t equals = label.find('=');
  if (equals == 0 || equals == std::string::npos) {
    throw Error::usage("{} {}: expected KEY=VALUE", option, label);
  }
  return {label.substr(0, equals), label.substr(equals + 1)};
}

void export_parquet(const ReadingOptions& reading, const DatasetOptions& options,
                    const std::string& dataset) {
  refuse_filters(reading);

  fleet::Tags tags = {options.service};
  for (const std::string& label : options.labels) {
    const auto [key, value] = split_label(label, "--set-label");
    tags.labels[key] = value;
  }

  const fleet::DuckDb duckdb(reading.jobs);
  for_each_recording(reading, true, [&](const std::shared_ptr<Reading>& opened) {
    const std::string& file = opened->loaded().profile.metadata.file_name;
    if (opened->loaded().profile.samples.size() == 0) {
      print_warning(fmt::format("{}: the recording holds no samples", file));
      return;
    }

    const fleet::Recording recording(opened->loaded(), tags);
    const fleet::Added added = add_to_dataset(dataset, recording, duckdb);

    print_note(fmt::format("{}: added {} to the service {}{}", file,
                           count_of(added.new_samples, "sample"), recording.service(),
                           added.known_samples != 0 ? fmt::format("; it had {} already",
                                                                  format_count(added.known_samples))
                                                    : ""));
    if (added.new_samples != 0) {
      warn_of_doubts(opened->select_each_event(), true);
    }
  });
}

}  // namespace hotlens::cli
