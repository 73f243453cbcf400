#include "symbols/binary_cache.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "support/error.h"
#include "support/output.h"
#include "support/text.h"

namespace hotlens {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t megabyte = 1'000'000;
constexpr uint32_t default_limit_mb = 4000;

std::string environment_value(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool is_own_directory(const struct stat& status) {
  return S_ISDIR(status.st_mode) && status.st_uid == geteuid();
}

std::string default_directory() {
  if (const std::string chosen = environment_value("XDG_CACHE_HOME"); chosen.starts_with('/')) {
    return chosen + "/hotlens";
  }

  // Service accounts have no home, and sudo may leave root with the user's.
  struct stat status = {};
  const std::string home = environment_value("HOME");
  if (stat(home.c_str(), &status) == 0 && is_own_directory(status)) {
    return home + "/.cache/hotlens";
  }

  const std::string shared = fmt::format("/var/tmp/hotlens-cache-{}", geteuid());
  return lstat(shared.c_str(), &status) != 0 || is_own_directory(status) ? shared : "";
}

struct Entry {
  fs::path path;
  fs::file_time_type used;
  uint64_t size = 0;
};

// Another hotlens may be adding or removing at the same time.
std::vector<fs::path> paths_in(const fs::path& folder) {
  std::vector<fs::path> paths;
  std::error_code error;

  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    paths.push_back(entry->path());
  }
  return paths;
}

uint64_t size_of(const fs::path& path) {
  struct stat status = {};
  if (lstat(path.c_str(), &status) != 0 || !S_ISDIR(status.st_mode)) {
    return status.st_size;
  }

  uint64_t size = 0;
  for (const fs::path& inner : paths_in(path)) {
    size += size_of(inner);
  }
  return size;
}

std::vector<Entry> list_entries(const fs::path& directory) {
  std::vector<fs::path> folders = paths_in(directory / ".build-id");
  folders.push_back(directory / "packs");

  std::vector<Entry> entries;
  std::error_code ignored;
  for (const fs::path& folder : folders) {
    for (const fs::path& path : paths_in(folder)) {
      entries.push_back({path, fs::last_write_time(path, ignored), size_of(path)});
    }
  }
  return entries;
}

}  // namespace

BinaryCache::BinaryCache()
    : BinaryCache(default_directory(),
                  megabyte * parse_integer<uint32_t>(environment_value("HOTLENS_CACHE_MB"))
                                 .value_or(default_limit_mb)) {}

std::string BinaryCache::use_folder(const std::string& name) const {
  if (directory_.empty()) {
    throw Error("there is no place for a cache of binaries. Set XDG_CACHE_HOME");
  }

  // The binaries may be private.
  std::error_code error;
  fs::create_directories(fs::path(directory_).parent_path(), error);
  mkdir(directory_.c_str(), S_IRWXU);

  std::string path = directory_ + "/" + name;
  if (fs::create_directories(path, error); error) {
    throw Error("{}: cannot write to this cache: {}", directory_, error.message());
  }
  utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
  return path;
}

bool BinaryCache::keep(const BuildId& id, std::string_view role, const ElfFile& file) const {
  const Bytes image = file.view().image();
  if (image.size() > limit_) {
    return false;
  }

  // Stripping leaves the build id as it is, and the larger file has more to tell.
  const std::string path = fmt::format("{}/{}", use_folder(build_id_folder(id)), role);
  if (const auto kept = file_status(path); kept && kept->size >= image.size()) {
    return false;
  }

  Output copy(path);
  copy.write_directly(image);
  if (file.mapping() != nullptr) {
    file.mapping()->verify();
  }
  copy.commit();
  return true;
}

void BinaryCache::trim() const {
  std::vector<Entry> entries = directory_.empty() ? std::vector<Entry>() : list_entries(directory_);
  std::ranges::sort(entries, std::greater(), &Entry::used);

  uint64_t total = 0;
  std::error_code ignored;
  for (const Entry& entry : entries) {
    total += entry.size;
    if (total > limit_ && &entry != entries.data()) {
      fs::remove_all(entry.path, ignored);
    }
  }
}

std::string build_id_folder(const BuildId& id) {
  const std::string hex = id.hex();
  return fmt::format(".build-id/{}/{}", hex.substr(0, 2), hex.substr(2));
}

}  // namespace hotlens
