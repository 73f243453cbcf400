#include "sources/merge/file_list.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>
#include <set>

#include "core/perf/abi.h"
#include "sources/side_folder.h"
#include "support/error.h"
#include "support/file.h"
#include "support/text.h"

namespace hotlens {
namespace {

// `app-9.jfr` comes before `app-10.jfr`.
std::vector<std::string> sorted_entries(const std::string& folder) {
  std::vector<std::string> paths;
  std::error_code error;

  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    if (!entry.path().filename().string().starts_with('.')) {
      paths.push_back(entry.path());
    }
  }
  if (error) {
    throw Error("{}: cannot list this folder: {}", folder, error.message());
  }

  std::ranges::sort(paths, [](const std::string& left, const std::string& right) {
    return strverscmp(left.c_str(), right.c_str()) < 0;
  });
  return paths;
}

bool is_binary_or_named(const ListedFile& file) {
  constexpr size_t head_size = 256;
  const auto opened = file.is_from_folder ? File::open_regular(file.path) : std::nullopt;
  std::array<char, head_size> head = {};

  // A file that cannot be read gets its message later.
  const ssize_t size = opened ? read(opened->descriptor(), head.data(), head.size()) : 0;
  return size <= 0 || std::string_view(head.data(), size).find('\0') != std::string_view::npos;
}

class Lister {
 public:
  void add(const ListedFile& file) {
    // Opening a path that leads nowhere gives the message.
    const auto status = file.path != "-" ? file_status(file.path) : FileStatus();
    if (status && !seen_.emplace(status->device, status->inode).second) {
      return;
    }

    if (is_folder_of_files(file.path)) {
      add_folder(file);
    } else if (!file.is_from_folder || !status || status->is_regular || status->is_directory) {
      files_.push_back(file);
    }
  }

  std::vector<ListedFile> take() { return std::move(files_); }

 private:
  void add_folder(const ListedFile& folder) {
    if (folder.is_from_folder && side_folder::is_side_folder(folder.path)) {
      return;
    }

    for (std::string& path : sorted_entries(folder.path)) {
      add({std::move(path), true});
      if (files_.size() > most_files) {
        throw Error("{}: more than {}. Name a folder with fewer.", folder.path,
                    count_of(most_files, "file"));
      }
    }
  }

  std::vector<ListedFile> files_;
  std::set<std::pair<uint64_t, uint64_t>> seen_;
};

}  // namespace

bool is_folder_of_files(const std::string& path) {
  const auto status = path != "-" ? file_status(path) : std::nullopt;
  if (!status || !status->is_directory) {
    return false;
  }

  const auto data = File::open_regular(path + "/data");
  return !data || data->read_up_to(perf::file_magic.size()) != perf::file_magic;
}

std::vector<ListedFile> list_files(std::span<const std::string> paths) {
  if (paths.size() > most_files) {
    throw Error("more than {} were given", count_of(most_files, "file"));
  }

  Lister lister;
  for (const std::string& path : paths) {
    lister.add({path});
  }

  // Of two files with the same samples the first is kept, and a recording has more than its text.
  std::vector<ListedFile> files = lister.take();
  std::stable_partition(files.begin(), files.end(), is_binary_or_named);
  return files;
}

}  // namespace hotlens
