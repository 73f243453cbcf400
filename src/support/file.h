// Open files, and what the file system knows about them.
#pragma once

#include <chrono>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "core/byte_cursor.h"

namespace hotlens {

using WallTime = std::chrono::sys_time<std::chrono::nanoseconds>;

struct FileStatus {
  bool is_regular = false;
  bool is_directory = false;
  uint64_t device = 0;
  uint64_t inode = 0;
  uint64_t size = 0;
  uint32_t link_count = 0;
  WallTime modified;
  WallTime changed;                 // Also moves when the file is renamed or its times are set.
  std::optional<WallTime> created;  // Not every file system keeps it.
};

// Empty, with errno set, if the path leads nowhere.
std::optional<FileStatus> file_status(const std::string& path);

class File {
 public:
  File() = default;
  File(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {}
  File(File&& other) noexcept { *this = std::move(other); }
  File& operator=(File&& other) noexcept;
  ~File();

  // For a file that the user named. `-` is standard input. Throws if it cannot be opened.
  static File open(const std::string& path);

  // For a path that a recording named. Opens only regular files, since opening a pipe or a device
  // can block or have effects. Empty, with errno set, on failure.
  static std::optional<File> open_regular(const std::string& path);

  // A new file, for writing, that only its owner can read. Throws if the name is taken.
  static File create_private(const std::string& path);

  // A file without a name in the directory for temporary files.
  static File temporary();

  // Another descriptor of the same open file, which shares its position.
  File duplicate() const;

  int descriptor() const { return descriptor_; }
  const std::string& name() const { return name_; }
  FileStatus status() const;

  // Tells apart files that have had the same inode number. Not every file system keeps it.
  std::optional<uint32_t> inode_generation() const;

  // These throw on failure. read_some() returns zero at the end.
  size_t read_some(std::span<uint8_t> buffer) const;
  std::string read_up_to(size_t limit) const;
  std::string read_all() const { return read_up_to(SIZE_MAX); }
  void write_all(Bytes bytes) const;
  void copy_rest_to(const File& other) const;

  void seek(uint64_t offset) const;
  void wait_for_disk() const;  // Some file systems tell only then that they are full.

 private:
  int descriptor_ = -1;
  std::string name_;
};

// TMPDIR, or /var/tmp, which unlike /tmp is seldom held in memory.
std::string temporary_directory();

// The content of a regular file, or nothing if it cannot be opened.
std::optional<std::string> read_file(const std::string& path);

// The part of a path after its last slash, and the part before it.
std::string_view file_name_of(std::string_view path);
std::string_view directory_of(std::string_view path);

}  // namespace hotlens
