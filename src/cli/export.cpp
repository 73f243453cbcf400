// hotlens export: writes a profile in another tool's format.
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <memory>

#include "cli/export_parquet.h"
#include "cli/messages.h"
#include "cli/reading.h"
#include "cli/viewing.h"
#include "exchange/firefox.h"
#include "exchange/folded.h"
#include "exchange/pprof.h"
#include "exchange/speedscope.h"
#include "exchange/svg.h"
#include "support/error.h"
#include "views/html_export.h"

namespace hotlens::cli {
namespace {

struct ExportOptions {
  ReadingOptions reading;
  std::string format;
  std::string output = "-";
  bool has_full_names = false;
  bool counts_weights = false;
  ViewingOptions viewing;
  DatasetOptions dataset;
};

// What a format's writer is given.
struct Export {
  const ExportOptions& options;
  Reading& reading;
  const Selection& selection;
};

struct Format {
  std::string_view name;
  std::vector<std::string_view> endings;  // An output with one of these needs no --format.
  bool needs_lines = false;
  bool takes_all_events = false;  // Rather than one.
  bool is_binary = false;
  bool is_folder = false;

  // A format has one of these. The second is for a format that opens the recordings itself.
  void (*write)(const Export& job, Output& output) = nullptr;
  void (*run)(const ExportOptions& options) = nullptr;
};

void export_html(const ExportOptions& options);

// For a writer whose only option is --full-names.
template <auto Write>
void with_names(const Export& job, Output& output) {
  Write(job.selection, job.options.has_full_names, output);
}

// The first is the default.
const std::vector<Format>& formats() {
  static const std::vector<Format> table = {
      {.name = "folded",
       .write =
           [](const Export& job, Output& output) {
             write_folded(job.selection, {job.options.has_full_names, job.options.counts_weights},
                          output);
           }},
      {.name = "pprof",
       .endings = {".pb.gz", ".pprof"},
       .needs_lines = true,
       .takes_all_events = true,
       .is_binary = true,
       .write = with_names<write_pprof>},
      {.name = "speedscope",
       .endings = {".speedscope.json"},
       .takes_all_events = true,
       .write = with_names<write_speedscope>},
      {.name = "firefox",
       .endings = {".firefox.json"},
       .needs_lines = true,
       .write = with_names<write_firefox>},
      {.name = "svg",
       .endings = {".svg"},
       .write = [](const Export& job, Output& output) { write_svg(job.selection, output); }},
      {.name = "html", .endings = {".html", ".htm"}, .run = export_html},
      {.name = "parquet",
       .is_folder = true,
       .run =
           [](const ExportOptions& options) {
             export_parquet(options.reading, options.dataset, options.output);
           }},
  };
  return table;
}

const Format& choose_format(const ExportOptions& options) {
  const auto is_meant = [&](const Format& format) {
    if (!options.format.empty()) {
      return format.name == options.format;
    }
    return std::ranges::any_of(
        format.endings, [&](std::string_view ending) { return options.output.ends_with(ending); });
  };

  const auto found = std::ranges::find_if(formats(), is_meant);
  return found != formats().end() ? *found : formats().front();
}

void check_destination(const Format& format, const std::string& output) {
  if (output == "-" && format.is_folder) {
    throw Error::usage("--format {} writes a folder. Name it with -o.", format.name);
  }
  if (output == "-" && format.is_binary && isatty(STDOUT_FILENO) != 0) {
    throw Error::usage("--format {} is not text. Name a file with -o, or redirect the output.",
                       format.name);
  }
}

void refuse_to_overwrite(const std::vector<std::string>& inputs, const std::string& output) {
  const auto status = output != "-" ? file_status(output) : std::nullopt;

  for (const std::string& input : inputs) {
    std::error_code ignored;
    if (status && status->is_regular && std::filesystem::equivalent(input, output, ignored)) {
      throw Error::usage("{}: the output would replace the recording", output);
    }
  }
}

void export_html(const ExportOptions& options) {
  const Viewing viewing(options.reading, options.viewing);
  refuse_to_overwrite(viewing.files(), options.output);

  Output output(options.output);
  const bool holds_source = views::write_html(viewing.viewer(), output);
  output.commit();

  if (holds_source) {
    print_warning(
        "the page holds source text of the hottest functions. --no-source leaves it out.");
  }
}

int run_export(const ExportOptions& options) {
  const Format& format = choose_format(options);
  check_destination(format, options.output);
  refuse_to_overwrite(options.reading.paths, options.output);

  if (asks_for_comparison(options.reading, options.viewing) && format.name != "html") {
    throw Error::usage("only --format html holds a comparison");
  }
  if (options.dataset.is_given() && format.name != "parquet") {
    throw Error::usage("--service and --set-label go with --format parquet");
  }
  if (format.run != nullptr) {
    format.run(options);
    return 0;
  }

  // Only reading shows which files a folder, or no argument at all, stands for.
  Reading reading(options.reading, format.needs_lines);
  refuse_to_overwrite(reading.loaded().files, options.output);

  const Selection selection =
      format.takes_all_events ? reading.select_each_event() : reading.select_one_event();
  Output output(options.output);
  format.write({options, reading, selection}, output);
  output.commit();

  warn_of_doubts(selection, true);
  return 0;
}

}  // namespace

void add_export_command(CLI::App& program) {
  const auto options = std::make_shared<ExportOptions>();
  options->reading.reads_machine_code = false;
  Command command(program, "export", "Write a profile in another tool's format");

  std::vector<std::string> names;
  for (const Format& format : formats()) {
    names.emplace_back(format.name);
  }

  add_file_argument(command, options->reading);
  command.choice("--format", names, options->format,
                 "What to write (default: by the ending of OUT, else folded)");
  command.text("-o,--output", "OUT", options->output, "Write here rather than to standard output");
  command.flag("--full-names", options->has_full_names,
               "Keep parameters and all template arguments");
  command.flag("--weights", options->counts_weights, "Count the event's own unit, not samples");
  add_viewing_options(command, options->viewing);
  add_dataset_options(command, options->dataset);
  add_reading_options(command, options->reading);

  command.examples(R"(  hotlens export --format folded -o app.folded
  hotlens export recordings/ -o all.pb.gz
  hotlens export -o profile.html
  hotlens export perf.data --event page-faults --thread 'worker*'
  perf record -g -o - ./app | hotlens export - --format folded)");
  command.on_run([options] { return run_export(*options); });
}

}  // namespace hotlens::cli
