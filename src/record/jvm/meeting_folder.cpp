#include "record/jvm/meeting_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "record/jvm/acting_as.h"
#include "support/error.h"

namespace hotlens::jvm {

MeetingFolder::MeetingFolder(const TargetProcess& process, const File& tmp)
    : process_(process), tmp_(tmp), name_(fmt::format(".hotlens_pid{}", process.own_pid())) {
  const std::string path = fmt::format("{}/{}", tmp.name(), name_);
  const ActingAs user(process);

  if (mkdirat(tmp.descriptor(), name_.c_str(), 0700) != 0 && errno != EEXIST) {
    throw Error("{}: cannot create it, which attaching needs: {}", path, describe_errno());
  }

  // Whoever can write there can put code into the JVM.
  const int flags = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
  folder_ = File(openat(tmp.descriptor(), name_.c_str(), flags), path);
  struct stat status = {};
  if (fstat(folder_.descriptor(), &status) != 0 || status.st_uid != process.user().uid ||
      (status.st_mode & 077) != 0) {
    throw Error("{}: it is not a private folder of the JVM's user. Remove it.", path);
  }

  if (flock(folder_.descriptor(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw Error("another hotlens is recording process {}", process.pid());
  }
}

MeetingFolder::~MeetingFolder() {
  for (const char* name : {library_name, reply_name, recording_name}) {
    remove(name);
  }
  unlinkat(tmp_.descriptor(), name_.c_str(), AT_REMOVEDIR);
}

std::string MeetingFolder::path_of(std::string_view name) const {
  return fmt::format("{}/{}", path(), name);
}

std::optional<File> MeetingFolder::open(const char* name) const {
  const ActingAs user(process_);
  File file(openat(folder_.descriptor(), name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC),
            fmt::format("{}/{}", folder_.name(), name));

  return file.descriptor() >= 0 && file.status().is_regular ? std::optional(std::move(file))
                                                            : std::nullopt;
}

void MeetingFolder::write(const char* name, Bytes content) const {
  remove(name);

  const ActingAs user(process_);
  const File file(openat(folder_.descriptor(), name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0700),
                  fmt::format("{}/{}", folder_.name(), name));
  if (file.descriptor() < 0) {
    throw Error("{}: cannot create it: {}", file.name(), describe_errno());
  }
  file.write_all(content);
}

void MeetingFolder::remove(const char* name) const {
  unlinkat(folder_.descriptor(), name, 0);
}

}  // namespace hotlens::jvm
