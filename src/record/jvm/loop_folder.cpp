#include "record/jvm/loop_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <filesystem>

#include "record/jvm/chunk_copy.h"
#include "record/process/proc_files.h"
#include "support/error.h"

namespace hotlens::jvm {
namespace {

// The folder may be another user's, so a link in it is not followed. The agent locks a file before
// it writes to it, and until it closes it.
std::optional<File> open_finished(const File& spool, const std::string& name,
                                  LoopFolder::Take take) {
  const int flags = O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
  File file(openat(spool.descriptor(), name.c_str(), flags), spool.name() + "/" + name);
  if (file.descriptor() < 0) {
    return std::nullopt;
  }

  const FileStatus status = file.status();
  const bool is_finished =
      status.is_regular && status.link_count == 1 && status.size != 0 &&
      (take == LoopFolder::Take::all_files || flock(file.descriptor(), LOCK_SH | LOCK_NB) == 0);
  return is_finished ? std::optional(std::move(file)) : std::nullopt;
}

}  // namespace

LoopFolder::LoopFolder(std::string path, jfr::RetentionLimits limits)
    : path_(std::move(path)), retention_(path_, std::string(loop_name_pattern), limits) {
  create();
  if (access(path_.c_str(), W_OK) != 0) {
    throw Error("{}: cannot write to this folder: {}", path_, describe_errno());
  }
}

void LoopFolder::create() const {
  std::error_code error;
  if (std::filesystem::create_directories(path_, error); error) {
    throw Error("{}: --loop needs a folder, and cannot create this one: {}", path_,
                error.message());
  }
}

// JVMs in two containers may choose the same name, and then share the file.
void LoopFolder::store(const File& recording, const std::string& name) const {
  create();
  const std::string path = path_ + "/" + name;
  const int flags = O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC;
  const File output(open(path.c_str(), flags, 0600), path);
  if (output.descriptor() < 0) {
    throw Error("{}: cannot create it: {}", path, describe_errno());
  }

  // Nothing would ever delete an empty file, and a half-written chunk spoils the rest.
  const uint64_t earlier_size = output.status().size;
  const auto undo = [&] {
    std::error_code ignored;
    std::filesystem::resize_file(path, earlier_size, ignored);
    if (earlier_size == 0) {
      std::filesystem::remove(path, ignored);
    }
  };

  try {
    append_chunks(recording, output);
  } catch (const Error&) {
    undo();
    throw;
  }
  if (output.status().size == 0) {
    undo();
  }
}

void LoopFolder::collect(const File& spool, Take take) {
  const std::string listed = fmt::format("/proc/self/fd/{}/", spool.descriptor());
  bool has_stored = false;

  try {
    for (const std::string& name : record::names_in(listed)) {
      const bool fits = name.starts_with("jvm-") && name.ends_with(".jfr");
      if (const auto recording = fits ? open_finished(spool, name, take) : std::nullopt) {
        store(*recording, name);
        unlinkat(spool.descriptor(), name.c_str(), 0);
        has_stored = true;
        is_failing_ = false;
      }
    }
  } catch (const Error& error) {
    if (!std::exchange(is_failing_, true) || take == Take::all_files) {
      warnings_.push_back(fmt::format("{}. The files wait in {}.", error.what(), spool.name()));
    }
  }

  if (has_stored || is_failing_) {
    retention_.prune();
  }
}

}  // namespace hotlens::jvm
