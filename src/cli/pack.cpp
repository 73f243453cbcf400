// hotlens pack: one archive that any command can read on another machine.
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <memory>

#include "cli/messages.h"
#include "cli/reading.h"
#include "record/packing/pack_writer.h"
#include "sources/default_recording.h"
#include "sources/merge/file_list.h"
#include "sources/pack/opening.h"
#include "support/error.h"
#include "support/text.h"

namespace hotlens::cli {
namespace {

struct PackOptions {
  ReadingOptions reading;
  std::string path;
  std::string output;
};

void check_paths(const std::string& path, const std::string& output) {
  const auto status = file_status(path);
  if (path == "-" || (status && !status->is_regular && !status->is_directory)) {
    throw Error::usage("pack reads the recording twice, so it must be a file. Save it first.");
  }
  if (is_folder_of_files(path)) {
    throw Error::usage("{}: a pack holds one recording, not a folder of them", path);
  }
  if (pack::recognises(Input(path))) {
    throw Error("{}: this is a pack already", path);
  }

  if (std::error_code ignored; std::filesystem::equivalent(path, output, ignored)) {
    throw Error::usage("{}: the pack would replace its own recording", output);
  }
  if (output == "-" && isatty(STDOUT_FILENO) != 0) {
    throw Error::usage("a pack is not text. Name a file with -o, or redirect the output.");
  }
}

int run_pack(PackOptions options) {
  std::string& path = options.path;
  path = path.empty() ? latest_default_recording() : path;
  if (options.output.empty()) {
    options.output = path.substr(0, path.find_last_not_of('/') + 1) + ".tar.zst";
  }
  check_paths(path, options.output);

  options.reading.paths = {path};
  options.reading.hides_inlines = true;
  const Reading reading(options.reading, false);

  // A pack is as private as the recording in it.
  umask(S_IRWXG | S_IRWXO);
  Output output(options.output);
  const record::PackContents contents = record::write_pack(path, reading.loaded(), output);
  output.commit();

  for (const std::string& missing : contents.missing) {
    print_warning(fmt::format("{}: not packed: the build that ran was not found", missing));
  }
  if (const auto status = file_status(options.output); status && status->is_regular) {
    print_note(fmt::format("wrote {} ({}): the recording, {} and {}", options.output,
                           format_bytes(status->size), count_of(contents.binaries, "binary file"),
                           count_of(contents.debug_files, "debug file")));
  }
  return 0;
}

}  // namespace

void add_pack_command(CLI::App& program) {
  const auto options = std::make_shared<PackOptions>();
  Command command(program, "pack", "Put a recording and its binaries into one archive");

  command.text("FILE", "", options->path, "The recording (default: the latest one here)");
  command.text("-o,--output", "OUT", options->output, "Where to write (default: FILE.tar.zst)");
  add_search_options(command, options->reading);

  command.examples(R"(  hotlens pack -o slow.tar.zst     Pack the latest recording
  hotlens report slow.tar.zst      Read it on any machine)");
  command.on_run([options] { return run_pack(*options); });
}

}  // namespace hotlens::cli
