#include "agent/output/rotation.h"

#include <sys/stat.h>

#include "agent/output/file_pattern.h"

namespace hotlens::agent {
namespace {

// Whatever fails here makes the creation of the file fail, which tells the cause.
void make_folders(const std::string& folder) {
  for (size_t slash = folder.find('/', 1); slash != std::string::npos;
       slash = folder.find('/', slash + 1)) {
    mkdir(folder.substr(0, slash).c_str(), 0777);
  }
}

bool exists(const std::string& path) {
  struct stat status = {};
  return lstat(path.c_str(), &status) == 0;
}

}  // namespace

Rotation::Rotation(const std::string& pattern, jfr::RetentionLimits limits)
    : folder_(expand_pattern(pattern.substr(0, pattern.rfind('/') + 1))),
      name_pattern_(pattern.substr(pattern.rfind('/') + 1)),
      limits_(limits),
      retention_(folder_ + ".", name_pattern_, limits) {}

// Without `%n`, a second file in the same second gets a number before its extension.
std::string Rotation::next_name(uint64_t attempt) {
  std::string name = expand_pattern(name_pattern_, next_number_ + attempt);

  if (attempt != 0 && !has_field(name_pattern_, 'n')) {
    name.insert(std::min(name.rfind('.'), name.size()), "_" + std::to_string(attempt));
  }
  return name;
}

Result<RecordingFile> Rotation::create_next() {
  make_folders(folder_);

  for (uint64_t attempt = 0;; ++attempt) {
    const std::string name = next_name(attempt);
    Result<RecordingFile> file =
        RecordingFile::create_new(folder_ + name, jfr::rotation_mark(name_pattern_, name));

    if (file) {
      next_number_ += attempt + 1;
      size_of_others_.reset();
    }
    if (file || !exists(folder_ + name)) {
      return file;
    }
  }
}

Rotation::Fate Rotation::retire(const RecordingFile& file) {
  // On a full disk. Without its mark, nothing would ever delete it.
  if (file.size() == 0) {
    file.remove();
  }
  if (file.size() == 0 || !file.is_removed()) {
    return Fate::kept;
  }

  make_folders(folder_);
  Result<RecordingFile> copy = RecordingFile::create_new(file.path(), file.mark());
  if (!copy) {
    return Fate::lost;
  }
  if (copy->append_all_of(file)) {
    copy->remove();
    return Fate::lost;
  }
  return Fate::restored;
}

bool Rotation::is_large(const RecordingFile& file) const {
  return limits_.size_bytes != 0 && file.size() >= limits_.size_bytes / 4;
}

void Rotation::keep_within_limits(const RecordingFile& current) {
  const bool is_over = size_of_others_ && limits_.size_bytes != 0 &&
                       *size_of_others_ + current.size() > limits_.size_bytes;

  if (!size_of_others_ || is_over) {
    const uint64_t total_size = retention_.prune();
    size_of_others_ = total_size - std::min(total_size, current.size());
  }
}

}  // namespace hotlens::agent
