// hotlens check: how far a profile can be trusted, and what would improve it.
#include <memory>

#include "analysis/findings.h"
#include "cli/check_formats.h"
#include "cli/reading.h"

namespace hotlens::cli {
namespace {

struct CheckOptions {
  ReadingOptions reading;
  std::string format = "text";
  bool is_verbose = false;
};

int run_check(const CheckOptions& options) {
  const Reading reading(options.reading, false);
  const LoadedProfile& loaded = reading.loaded();

  const Selection selection(loaded, measures_to_check(loaded.profile, options.reading.events),
                            reading.filter());
  const Trust trust = assess_trust(selection);

  Output output;
  if (options.format == "json") {
    print_check_json(loaded, trust, output);
  } else {
    print_check_text(loaded, trust, options.is_verbose, output);
  }
  output.commit();
  return 0;
}

}  // namespace

void add_check_command(CLI::App& program) {
  const auto options = std::make_shared<CheckOptions>();
  options->reading.reads_machine_code = false;
  Command command(program, "check",
                  "Say how far a profile can be trusted, and what would improve it");

  add_file_argument(command, options->reading);
  command.flag("-v,--verbose", options->is_verbose,
               "List every module, and every path that was tried");
  command.choice("--format", {"text", "json"}, options->format, "Output format (default: text)");
  add_reading_options(command, options->reading);

  command.examples(
      R"(  hotlens check                        Broken stacks, missing names, lost samples
  hotlens check -v --debug-dir syms    See which files are used, and which refused
  hotlens check --format json)");
  command.on_run([options] { return run_check(*options); });
}

}  // namespace hotlens::cli
