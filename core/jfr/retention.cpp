#include "core/jfr/retention.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <ctime>
#include <utility>
#include <vector>

#include "core/jfr/wire_format.h"

namespace hotlens::jfr {
namespace {

// Only the header and the metadata come before the mark.
constexpr size_t marked_part_bytes = 32 << 10;

constexpr int read_flags = O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;

uint64_t to_ns(const timespec& time) {
  return time.tv_sec * uint64_t{1'000'000'000} + time.tv_nsec;
}

std::vector<std::string> list_names(const std::string& folder, std::string_view prefix) {
  std::vector<std::string> names;

  if (DIR* listing = opendir(folder.c_str())) {
    while (const dirent* entry = readdir(listing)) {
      if (std::string_view(entry->d_name).starts_with(prefix)) {
        names.emplace_back(entry->d_name);
      }
    }
    closedir(listing);
  }
  return names;
}

}  // namespace

std::string rotation_mark(std::string_view name_pattern, std::string_view name) {
  return "/" + std::string(name_pattern) + "/" + std::string(name) + "/";
}

Retention::Retention(std::string folder, std::string name_pattern, RetentionLimits limits)
    : folder_(std::move(folder) + "/"), name_pattern_(std::move(name_pattern)), limits_(limits) {}

bool Retention::has_mark(const std::string& name) const {
  const int file = open((folder_ + name).c_str(), read_flags);
  if (file < 0) {
    return false;
  }

  std::string start(marked_part_bytes, '\0');
  start.resize(std::max<ssize_t>(read(file, start.data(), start.size()), 0));
  close(file);
  return start.starts_with(chunk_magic) &&
         start.find(rotation_mark(name_pattern_, name)) != std::string::npos;
}

// A file is read again only if it has changed.
void Retention::scan() {
  const std::map<std::string, Entry> earlier = std::exchange(entries_, {});
  const std::string prefix = name_pattern_.substr(0, name_pattern_.find('%'));

  for (const std::string& name : list_names(folder_, prefix)) {
    struct stat status = {};
    if (lstat((folder_ + name).c_str(), &status) != 0 || !S_ISREG(status.st_mode)) {
      continue;
    }

    Entry entry = {status.st_ino, to_ns(status.st_mtim), static_cast<uint64_t>(status.st_size)};
    const auto known = earlier.find(name);
    const bool is_same = known != earlier.end() && known->second.inode == entry.inode &&
                         known->second.changed_ns == entry.changed_ns &&
                         known->second.size == entry.size;
    entry.is_ours = is_same ? known->second.is_ours : has_mark(name);
    entries_.emplace(name, entry);
  }
}

// The agent holds a lock on the file that it writes.
bool Retention::remove_if_closed(const std::string& name) const {
  const std::string path = folder_ + name;
  const int file = open(path.c_str(), read_flags);
  if (file < 0) {
    return errno == ENOENT;
  }

  const bool is_open = flock(file, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  const bool is_removed = !is_open && (unlink(path.c_str()) == 0 || errno == ENOENT);
  close(file);
  return is_removed;
}

uint64_t Retention::prune() {
  if (limits_.size_bytes == 0 && limits_.age_ns == 0) {
    return 0;
  }
  scan();

  std::vector<std::pair<uint64_t, std::string>> oldest_first;
  uint64_t total_size = 0;
  for (const auto& [name, entry] : entries_) {
    if (entry.is_ours) {
      oldest_first.emplace_back(entry.changed_ns, name);
      total_size += entry.size;
    }
  }
  std::ranges::sort(oldest_first);

  timespec now = {};
  clock_gettime(CLOCK_REALTIME, &now);

  for (const auto& [changed_ns, name] : oldest_first) {
    const bool is_too_old = limits_.age_ns != 0 && changed_ns + limits_.age_ns < to_ns(now);
    const bool is_too_much = limits_.size_bytes != 0 && total_size > limits_.size_bytes;

    if ((is_too_old || is_too_much) && remove_if_closed(name)) {
      total_size -= entries_[name].size;
    }
  }
  return total_size;
}

}  // namespace hotlens::jfr
