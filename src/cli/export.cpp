// hotlens export: writes a profile in another tool's format.
#include <memory>

#include "cli/reading.h"
#include "exchange/folded.h"
#include "support/error.h"

namespace hotlens::cli {
namespace {

struct ExportOptions {
  ReadingOptions reading;
  std::string format = "folded";
  std::string output = "-";
  FoldedOptions folded;
};

void refuse_to_overwrite_input(const ExportOptions& options) {
  const auto input = file_status(options.reading.path);
  const auto output = file_status(options.output);

  if (input && output && input->is_regular && input->device == output->device &&
      input->inode == output->inode) {
    throw Error::usage("{}: the output would replace the recording", options.output);
  }
}

int run_export(const ExportOptions& options) {
  refuse_to_overwrite_input(options);

  const Reading reading(options.reading, false);
  const Selection selection = reading.select_one_event();

  Output output(options.output);
  write_folded(selection, options.folded, output);
  output.commit();

  warn_of_doubts(selection, true);
  return 0;
}

}  // namespace

void add_export_command(CLI::App& program) {
  const auto options = std::make_shared<ExportOptions>();
  Command command(program, "export", "Write a profile in another tool's format");

  add_file_argument(command, options->reading);
  command.choice("--format", {"folded"}, options->format,
                 "One line for each stack, as flame graph tools read");
  command.text("-o,--output", "FILE", options->output, "Write here rather than to standard output");
  command.flag("--full-names", options->folded.has_full_names,
               "Keep parameters and all template arguments");
  command.flag("--weights", options->folded.counts_weights,
               "Count the event's own unit, not samples");
  add_reading_options(command, options->reading);

  command.examples(R"(  hotlens export --format folded -o app.folded
  hotlens export perf.data --event page-faults --thread 'worker*'
  perf record -g -o - ./app | hotlens export - --format folded)");
  command.on_run([options] { return run_export(*options); });
}

}  // namespace hotlens::cli
