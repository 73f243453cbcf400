#include "cli/each_recording.h"

#include "cli/messages.h"
#include "sources/merge/repeats.h"
#include "sources/merge/several_files.h"
#include "support/error.h"

namespace hotlens::cli {
namespace {

std::shared_ptr<Reading> open(const ListedFile& file, ReadingOptions options, bool needs_lines) {
  // A dataset may lie among the recordings that it is made of.
  if (file.is_from_folder && file.path.ends_with(".parquet")) {
    return nullptr;
  }

  try {
    options.paths = {file.path};
    auto reading = std::make_shared<Reading>(options, needs_lines);
    if (file.is_from_folder && is_like_a_log(reading->loaded().profile)) {
      throw Error("{}: it holds no profile", file.path);
    }
    return reading;
  } catch (const Error& error) {
    if (!file.is_from_folder || error.exit_status() != 1) {
      throw;
    }
    print_warning(fmt::format("skipped {}", error.what()));
    return nullptr;
  }
}

}  // namespace

void for_each_recording(const ReadingOptions& options, bool needs_lines,
                        const std::function<void(std::shared_ptr<Reading>)>& visit) {
  if (options.paths.empty()) {
    visit(std::make_shared<Reading>(options, needs_lines));
    return;
  }

  bool has_any = false;
  const std::vector<ListedFile> files = list_files(options.paths);
  Repeats repeats(files);

  for (const ListedFile& file : files) {
    std::shared_ptr<Reading> reading = open(file, options, needs_lines);
    if (!reading) {
      continue;
    }

    // A copy would pass for a repeated run that does not vary.
    const Profile& profile = reading->loaded().profile;
    if (repeats.is_export(file, profile) || repeats.is_copy(profile)) {
      print_warning(fmt::format("skipped {}: it repeats another recording", file.path));
    } else {
      has_any = true;
      visit(std::move(reading));
    }
  }

  if (!has_any) {
    throw Error("{}: no profile in it", options.paths.front());
  }
}

}  // namespace hotlens::cli
