#include "record/writing/output_files.h"

#include <sys/stat.h>

#include <filesystem>

#include "sources/side_folder.h"
#include "support/error.h"
#include "support/output.h"

namespace hotlens::record {
namespace {

bool exists(const std::string& path) {
  struct stat status = {};
  return lstat(path.c_str(), &status) == 0;
}

void move_aside(const std::string& from, const std::string& to) {
  if (exists(from) && rename(from.c_str(), to.c_str()) != 0) {
    throw Error("{}: cannot keep it as {}: {}", from, to, describe_errno());
  }
}

void remove_side_folder(const std::string& folder) {
  std::error_code error;
  if (std::filesystem::remove_all(folder, error); error) {
    throw Error("{}: cannot remove this folder of an older recording: {}", folder, error.message());
  }
}

void check_names(const std::string& path, const std::string& old_path) {
  const auto status = file_status(path);
  if (path == "-" || (status && !status->is_regular)) {
    throw Error("{}: a recording must go to a regular file. Name another with -o.", path);
  }

  for (const std::string& folder : {side_folder::path_for(path), side_folder::path_for(old_path)}) {
    if (exists(folder) && !side_folder::is_side_folder(folder)) {
      throw Error(
          "{}: the recording needs this name for its side folder. Move it, or name another "
          "recording with -o.",
          folder);
    }
  }
}

// A recording that cannot even start must not push the last good one aside.
void check_room(const std::string& path) {
  constexpr size_t room_to_start = 32 << 10;

  Output never_committed(path);
  never_committed.write_directly(as_bytes(std::string(room_to_start, '\0')));
}

}  // namespace

File create_recording_file(const std::string& path) {
  const std::string old_path = path + ".old";
  check_names(path, old_path);
  check_room(path);

  if (exists(path)) {
    move_aside(path, old_path);
    remove_side_folder(side_folder::path_for(old_path));
    move_aside(side_folder::path_for(path), side_folder::path_for(old_path));
  } else if (const std::string folder = side_folder::path_for(path); exists(folder)) {
    // Its recording was deleted or renamed, and in the second case still needs it.
    if (side_folder::is_side_folder(folder + ".old")) {
      remove_side_folder(folder + ".old");
    }
    move_aside(folder, folder + ".old");
  }
  return File::create_private(path);
}

}  // namespace hotlens::record
