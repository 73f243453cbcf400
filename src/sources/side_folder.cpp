#include "sources/side_folder.h"

#include <sys/stat.h>

#include <filesystem>

#include "support/error.h"
#include "support/output.h"
#include "support/text.h"

namespace hotlens::side_folder {
namespace {

constexpr std::string_view title = "hotlens side folder ";
constexpr unsigned version = 1;

std::string read_format(const std::string& folder) {
  constexpr size_t longest = 4096;

  const auto file = File::open_regular(folder + "/format");
  return file ? file->read_up_to(longest) : "";
}

std::string id_line(uint64_t recording_id) {
  return fmt::format("recording {:016x}", recording_id);
}

}  // namespace

std::string path_for(const std::string& recording) {
  return recording + ".files";
}

bool is_side_folder(const std::string& path) {
  return read_format(path).starts_with(title);
}

void create(const std::string& recording, uint64_t recording_id) {
  const std::string folder = path_for(recording);
  if (mkdir(folder.c_str(), S_IRWXU) != 0) {
    throw Error("{}: cannot create this folder: {}", folder, describe_errno());
  }

  Output format(folder + "/format");
  format.write(fmt::format("{}{}\n{}\n", title, version, id_line(recording_id)));
  format.commit();
}

std::string find(const std::string& recording, uint64_t recording_id,
                 std::vector<std::string>& warnings) {
  std::error_code ignored;
  const bool is_link = std::filesystem::is_symlink(recording, ignored);
  std::string folder =
      path_for(is_link ? std::filesystem::canonical(recording, ignored).string() : recording);

  const std::string format = read_format(folder);
  std::string_view lines = format;
  if (!lines.starts_with(title)) {
    return "";
  }

  if (parse_integer<unsigned>(trim(take_until(lines, '\n').substr(title.size()))) != version) {
    warnings.push_back(folder + ": not used: its format needs a later version of hotlens");
    return "";
  }
  if (trim(take_until(lines, '\n')) != id_line(recording_id)) {
    warnings.push_back(folder + ": not used: it belongs to another recording");
    return "";
  }
  return folder;
}

}  // namespace hotlens::side_folder
