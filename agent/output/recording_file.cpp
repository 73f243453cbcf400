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
  RecordingFile file;
  file.path_ = path.empty() ? "a temporary file" : path;
  file.descriptor_ = path.empty()
                         ? create_temporary()
                         : Descriptor(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));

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

  // A device cannot be truncated.
  if (ftruncate(number, 0) != 0 && errno != EINVAL) {
    return Error::from_errno("cannot empty " + file.path_);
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

Failure RecordingFile::copy_to(const std::string& path) const {
  if (is_at(path)) {
    return std::nullopt;
  }

  Result<RecordingFile> copy = create(path);
  if (!copy) {
    return copy.error();
  }

  std::string block(256 << 10, '\0');
  while (copy->size() < size_) {
    const ssize_t size =
        pread(descriptor_.number(), block.data(), block.size(), static_cast<off_t>(copy->size()));
    if (size <= 0) {
      return Error{"cannot read " + path_ + " back"};
    }
    if (Failure failure = copy->append(std::string_view(block).substr(0, size))) {
      return failure;
    }
  }
  return std::nullopt;
}

}  // namespace hotlens::agent
