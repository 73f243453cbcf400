#include "support/output.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <random>

#include "support/error.h"
#include "support/interruption.h"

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

// A file without a name vanishes with the process, however that ends. NFS cannot make one.
File create_unnamed(const std::string& path, mode_t mode) {
  const std::string folder(directory_of(path).empty() ? "/" : directory_of(path));
  const int descriptor = open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, mode);
  if (descriptor < 0 && (errno == EOPNOTSUPP || errno == EISDIR)) {
    return File::temporary();
  }
  return checked(descriptor, path);
}

bool link_unnamed(const File& file, const std::string& path) {
  const std::string link = fmt::format("/proc/self/fd/{}", file.descriptor());
  return linkat(AT_FDCWD, link.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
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
  mode_ = exists ? existing.st_mode & 0777 : 0666;
  file_ = create_unnamed(final_path_, mode_);
}

void Output::flush() {
  file_.write_all(as_bytes(buffer_));
  buffer_.clear();
}

void Output::commit() {
  flush();

  if (!final_path_.empty() && !link_unnamed(file_, final_path_)) {
    replace_final_file();
  }
  final_path_.clear();
}

// Only a file with a name can take another's place.
void Output::replace_final_file() const {
  const Uninterrupted uninterrupted;

  // Hosts and containers that share a folder may have the same thread ids.
  const std::string partial =
      fmt::format("{}/.hotlens-{}.partial", directory_of(final_path_), std::random_device()());

  try {
    if (!link_unnamed(file_, partial)) {
      const int flags = O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC;
      const File copy = checked(open(partial.c_str(), flags, mode_), final_path_);
      file_.seek(0);
      file_.copy_rest_to(copy);
      copy.wait_for_disk();
    }
    if (!replace(partial, final_path_)) {
      throw Error("{}: cannot write to it: {}", final_path_, describe_errno());
    }
  } catch (const Error&) {
    unlink(partial.c_str());
    throw;
  }
}

}  // namespace hotlens
