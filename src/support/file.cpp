#include "support/file.h"

#include <fcntl.h>
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <vector>

#include "support/error.h"

namespace hotlens {
namespace {

WallTime to_wall_time(const statx_timestamp& time) {
  // Nanoseconds in 64 bits end in the year 2262.
  constexpr int64_t limit = 9'000'000'000;
  const std::chrono::seconds seconds(std::clamp<int64_t>(time.tv_sec, -limit, limit));
  return WallTime(seconds + std::chrono::nanoseconds(time.tv_nsec));
}

std::optional<FileStatus> status_at(int directory, const char* path, int flags) {
  struct statx status = {};
  if (statx(directory, path, flags, STATX_BASIC_STATS | STATX_BTIME, &status) != 0) {
    return std::nullopt;
  }

  const bool has_birth_time = (status.stx_mask & STATX_BTIME) != 0;
  return FileStatus{
      .is_regular = S_ISREG(status.stx_mode),
      .is_directory = S_ISDIR(status.stx_mode),
      .device = makedev(status.stx_dev_major, status.stx_dev_minor),
      .inode = status.stx_ino,
      .size = status.stx_size,
      .link_count = status.stx_nlink,
      .modified = to_wall_time(status.stx_mtime),
      .changed = to_wall_time(status.stx_ctime),
      .created = has_birth_time ? std::optional(to_wall_time(status.stx_btime)) : std::nullopt,
  };
}

}  // namespace

std::optional<FileStatus> file_status(const std::string& path) {
  return status_at(AT_FDCWD, path.c_str(), 0);
}

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(name_, other.name_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) {
    close(descriptor_);
  }
}

File File::open(const std::string& path) {
  const bool is_standard_input = path == "-";
  const int descriptor = is_standard_input ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                           : ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) {
    throw Error("{}: cannot open it: {}", path, describe_errno());
  }
  return {descriptor, is_standard_input ? "standard input" : path};
}

std::optional<File> File::open_regular(const std::string& path) {
  const auto status = file_status(path);
  if (!status) {
    return std::nullopt;
  }
  if (!status->is_regular) {
    errno = status->is_directory ? EISDIR : ENODEV;
    return std::nullopt;
  }

  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  return descriptor < 0 ? std::nullopt : std::optional(File(descriptor, path));
}

File File::create_private(const std::string& path) {
  const int descriptor =
      ::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (descriptor < 0) {
    throw Error("{}: cannot create it: {}", path, describe_errno());
  }
  return {descriptor, path};
}

File File::temporary() {
  const std::string directory = temporary_directory();

  std::string path = directory + "/hotlens-XXXXXX";
  const int descriptor = mkostemp(path.data(), O_CLOEXEC);
  if (descriptor < 0) {
    throw Error("{}: cannot create a temporary file: {}. Set TMPDIR to another directory.",
                directory, describe_errno());
  }

  unlink(path.c_str());
  return {descriptor, fmt::format("a temporary file in {} (TMPDIR)", directory)};
}

File File::duplicate() const {
  const int descriptor = fcntl(descriptor_, F_DUPFD_CLOEXEC, 0);
  if (descriptor < 0) {
    throw Error("{}: cannot open it: {}", name_, describe_errno());
  }
  return {descriptor, name_};
}

FileStatus File::status() const {
  const auto status = status_at(descriptor_, "", AT_EMPTY_PATH);
  if (!status) {
    throw Error("{}: cannot read its status: {}", name_, describe_errno());
  }
  return *status;
}

std::optional<uint32_t> File::inode_generation() const {
  // The request is declared with a long, but file systems write an int.
  std::array<uint32_t, 2> generation = {};
  const bool is_known = ioctl(descriptor_, FS_IOC_GETVERSION, generation.data()) == 0;
  return is_known ? std::optional(generation[0]) : std::nullopt;
}

size_t File::read_some(std::span<uint8_t> buffer) const {
  const ssize_t size = TEMP_FAILURE_RETRY(read(descriptor_, buffer.data(), buffer.size()));
  if (size < 0) {
    throw Error("{}: cannot read it: {}", name_, describe_errno());
  }
  return size;
}

std::string File::read_up_to(size_t limit) const {
  constexpr size_t smallest_step = 4096;
  std::string text;
  size_t filled = 0;

  // Doubling would take up to three times the size of a large file.
  if (limit > smallest_step) {
    text.resize(std::min(limit, std::max(status().size + 1, smallest_step)));
  }

  for (size_t size = 1; size != 0 && filled < limit; filled += size) {
    if (filled == text.size()) {
      text.resize(std::min(limit, std::max(2 * filled, smallest_step)));
    }
    size = read_some({reinterpret_cast<uint8_t*>(text.data()) + filled, text.size() - filled});
  }

  text.resize(filled);
  return text;
}

void File::write_all(Bytes bytes) const {
  while (!bytes.empty()) {
    const ssize_t size = TEMP_FAILURE_RETRY(write(descriptor_, bytes.data(), bytes.size()));
    if (size < 0) {
      throw Error("{}: cannot write to it: {}", name_, describe_errno());
    }
    bytes = bytes.subspan(size);
  }
}

void File::copy_rest_to(const File& other) const {
  std::vector<uint8_t> buffer(1 << 20);

  while (const size_t size = read_some(buffer)) {
    other.write_all({buffer.data(), size});
  }
}

void File::seek(uint64_t offset) const {
  if (lseek(descriptor_, offset, SEEK_SET) < 0) {
    throw Error("{}: cannot go to offset {}: {}", name_, offset, describe_errno());
  }
}

void File::wait_for_disk() const {
  if (fdatasync(descriptor_) != 0) {
    throw Error("{}: cannot write to it: {}", name_, describe_errno());
  }
}

std::string temporary_directory() {
  const char* chosen = std::getenv("TMPDIR");
  return chosen != nullptr && *chosen != '\0' ? chosen : "/var/tmp";
}

std::optional<std::string> read_file(const std::string& path) {
  const auto file = File::open_regular(path);
  return file ? std::optional(file->read_all()) : std::nullopt;
}

std::string_view file_name_of(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

std::string_view directory_of(std::string_view path) {
  const size_t slash = path.rfind('/');
  return slash == std::string_view::npos ? "." : path.substr(0, slash);
}

}  // namespace hotlens
