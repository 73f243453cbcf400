#include "support/output.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>

#include "support/error.h"

namespace hotlens {
namespace {

File checked(int descriptor, const std::string& name) {
  if (descriptor < 0) {
    throw Error("{}: cannot write to it: {}", name, describe_errno());
  }
  return {descriptor, name};
}

// Such as /dev/stdout, which may lead to a regular file that the shell has opened.
bool names_a_descriptor(std::string_view path) {
  return path.starts_with("/dev/std") || path.starts_with("/dev/fd/") || path.starts_with("/proc/");
}

// Renaming onto an existing file makes ext4 write the new one to disk first, which can take longer
// than all the rest of an export. Exchanging the two does not.
bool replace(const std::string& from, const std::string& to) {
  if (renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_EXCHANGE) == 0) {
    unlink(from.c_str());
    return true;
  }
  return rename(from.c_str(), to.c_str()) == 0;
}

}  // namespace

Output::Output(const std::string& path) {
  if (path == "-") {
    file_ = checked(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "standard output");
    return;
  }

  struct stat existing = {};
  const bool exists = stat(path.c_str(), &existing) == 0;
  if (exists && (!S_ISREG(existing.st_mode) || names_a_descriptor(path))) {
    file_ = checked(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC), path);
    return;
  }

  // A symbolic link stays a link, and a private file stays private.
  final_path_ = exists ? std::filesystem::canonical(path).string() : path;
  const std::string partial =
      fmt::format("{}/.hotlens-{}.partial", directory_of(final_path_), gettid());
  const mode_t mode = exists ? existing.st_mode & 0777 : 0666;

  file_ = checked(open(partial.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode), path);
  partial_path_ = partial;
}

Output::~Output() {
  if (!partial_path_.empty()) {
    unlink(partial_path_.c_str());
  }
}

void Output::flush() {
  file_.write_all(as_bytes(buffer_));
  buffer_.clear();
}

void Output::commit() {
  flush();

  if (!partial_path_.empty() && !replace(partial_path_, final_path_)) {
    throw Error("{}: cannot write to it: {}", final_path_, describe_errno());
  }
  partial_path_.clear();
}

}  // namespace hotlens
