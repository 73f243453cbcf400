#include "agent/output/recording_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace hotlens::agent {
namespace {

Descriptor create_temporary() {
  const char* folder = std::getenv("TMPDIR");
  std::string name = std::string(folder != nullptr ? folder : "/tmp") + "/hotlens-XXXXXX";

  Descriptor file(mkostemp(name.data(), O_CLOEXEC));
  if (file) {
    unlink(name.c_str());
  }
  return file;
}

}  // namespace

Result<RecordingFile> RecordingFile::create(const std::string& path) {
  return open_file(path, 0);
}

Result<RecordingFile> RecordingFile::create_new(const std::string& path, std::string mark) {
  Result<RecordingFile> file = open_file(path, O_EXCL);
  if (file) {
    file->mark_ = std::move(mark);
  }
  return file;
}

RecordingFile RecordingFile::missing(Error error) {
  RecordingFile file;
  file.path_ = "no file: " + error.message;
  file.why_missing_ = std::move(error);
  return file;
}

Result<RecordingFile> RecordingFile::open_file(const std::string& path, int flags) {
  RecordingFile file;
  file.path_ = path.empty() ? "a temporary file" : path;
  file.is_new_ = access(path.c_str(), F_OK) != 0;
  file.descriptor_ =
      path.empty() ? create_temporary()
                   : Descriptor(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | flags, 0666));

  const int number = file.descriptor_.number();
  if (!file.descriptor_) {
    return Error::from_errno("cannot create " + file.path_);
  }
  if (lseek(number, 0, SEEK_CUR) < 0) {
    return Error{"cannot record to " + path + ": JFR needs a file that can seek"};
  }
  if (flock(number, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    return Error{"another recording is going to " + path + ": put %p in the name"};
  }
  return file;
}

Failure RecordingFile::overwrite(uint64_t offset, std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t size =
        pwrite(descriptor_.number(), bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (size < 0 && errno != EINTR) {
      return Error::from_errno("cannot write to " + path_);
    }

    bytes.remove_prefix(std::max<ssize_t>(size, 0));
    offset += std::max<ssize_t>(size, 0);
  }
  return std::nullopt;
}

Failure RecordingFile::append(std::string_view bytes) {
  if (why_missing_) {
    return why_missing_;
  }

  // A device cannot be truncated.
  if (size_ == 0 && ftruncate(descriptor_.number(), 0) != 0 && errno != EINVAL) {
    return Error::from_errno("cannot empty " + path_);
  }

  Failure failure = overwrite(size_, bytes);
  if (!failure) {
    size_ += bytes.size();
  } else if (ftruncate(descriptor_.number(), static_cast<off_t>(size_)) != 0) {
    failure->message += "; it may end in a part of a flush";
  }
  return failure;
}

bool RecordingFile::is_at(const std::string& path) const {
  struct stat own = {};
  struct stat other = {};
  return fstat(descriptor_.number(), &own) == 0 && stat(path.c_str(), &other) == 0 &&
         own.st_dev == other.st_dev && own.st_ino == other.st_ino;
}

bool RecordingFile::is_removed() const {
  struct stat status = {};
  return fstat(descriptor_.number(), &status) == 0 && status.st_nlink == 0;
}

void RecordingFile::remove() const {
  if (is_at(path_)) {
    unlink(path_.c_str());
  }
}

Failure RecordingFile::append_all_of(const RecordingFile& other) {
  std::string block(256 << 10, '\0');

  for (uint64_t offset = 0; offset < other.size_;) {
    const ssize_t size =
        pread(other.descriptor_.number(), block.data(), block.size(), static_cast<off_t>(offset));
    if (size <= 0) {
      return Error{"cannot read " + other.path_ + " back"};
    }
    if (Failure failure = append(std::string_view(block).substr(0, size))) {
      return failure;
    }
    offset += size;
  }
  return std::nullopt;
}

Failure RecordingFile::copy_to(const std::string& path) const {
  if (why_missing_ || is_at(path)) {
    return why_missing_;
  }

  Result<RecordingFile> copy = create(path);
  return copy ? copy->append_all_of(*this) : copy.error();
}

}  // namespace hotlens::agent
