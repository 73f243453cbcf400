#include "record/jvm/attached_agent.h"

#include <fcntl.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "record/jvm/acting_as.h"
#include "record/jvm/attach_protocol.h"
#include "support/error.h"
#include "support/mapped_file.h"
#include "support/text.h"

namespace hotlens::jvm {
namespace {

bool sees_same_file(const TargetProcess& process, const std::string& path) {
  const auto ours = file_status(path);
  const auto theirs = process.open_in_root(path, O_PATH);
  if (!ours || !theirs || theirs->status().device != ours->device ||
      theirs->status().inode != ours->inode) {
    return false;
  }

  const ActingAs user(process);
  return faccessat(AT_FDCWD, path.c_str(), R_OK, AT_EACCESS) == 0;
}

bool forbids_code(const File& folder) {
  struct statvfs status = {};
  return fstatvfs(folder.descriptor(), &status) == 0 && (status.f_flag & ST_NOEXEC) != 0;
}

}  // namespace

AttachedAgent::AttachedAgent(const TargetProcess& process)
    : process_(process),
      tmp_(reach_listener(process_)),
      folder_(process_, tmp_),
      library_(place_library()) {}

std::string AttachedAgent::place_library() const {
  // Two copies of the agent in one JVM would take each other's signals.
  std::string copy = folder_.path_of(MeetingFolder::library_name);
  const auto loaded = process_.mapped_path(agent_file_name);
  if (loaded && !loaded->ends_with(copy)) {
    return *loaded;
  }

  std::string installed = find_agent();
  if (!loaded && sees_same_file(process_, installed)) {
    return installed;
  }

  folder_.write(MeetingFolder::library_name, MappedFile(File::open(installed)).bytes());
  return copy;
}

std::string AttachedAgent::command(const std::string& options) const {
  folder_.remove(MeetingFolder::reply_name);
  const std::string answer = load_agent(
      process_, tmp_, library_, options + ",reply=" + folder_.path_of(MeetingFolder::reply_name));

  const auto file = folder_.open(MeetingFolder::reply_name);
  if (!file) {
    const bool is_barred = library_.starts_with(folder_.path_of("")) && forbids_code(tmp_);
    throw Error("the JVM with pid {} could not load {}: {}{}", process_.pid(), library_, answer,
                is_barred ? fmt::format(". Its /tmp is mounted noexec: let it see {} at that path.",
                                        find_agent())
                          : "");
  }

  const std::string reply = file->read_up_to(64 << 10);
  std::string_view text = reply;
  if (take_until(text, '\n') != "ok") {
    throw Error("the agent in process {}: {}", process_.pid(), trim(text));
  }
  return std::string(trim(text));
}

// A JVM listens a moment before it takes agents.
void AttachedAgent::wait_for_start_up() const {
  for (int attempts_left = 100;; --attempts_left) {
    try {
      command("version");
      return;
    } catch (const Error& error) {
      const std::string_view cause = error.what();
      const bool is_early = cause.ends_with("does not offer JVMTI") ||
                            cause.find("live phase") != std::string_view::npos;

      if (!is_early || attempts_left == 0 || process_.ends_within(std::chrono::milliseconds(50))) {
        throw;
      }
    }
  }
}

std::string AttachedAgent::start(const Request& request) {
  wait_for_start_up();

  // A hotlens that was killed has left the agent running.
  stop_writing_into(folder_.path());

  const std::string path =
      folder_.path_of(request.loop ? loop_name_pattern : MeetingFolder::recording_name);
  std::string warnings = command(start_options(request) + ",file=" + path);
  if (request.loop) {
    return warnings;
  }

  auto recording = folder_.open(MeetingFolder::recording_name);
  if (!recording) {
    throw Error("the agent in process {} did not create {}", process_.pid(), path);
  }

  recording_ = std::move(*recording);
  return warnings;
}

void AttachedAgent::stop_writing_into(const std::string& folder) {
  const std::string status = command("status");
  if (status.starts_with("running") && status.find(" " + folder + "/") != std::string::npos) {
    stop();
  }
}

void AttachedAgent::stop() {
  try {
    if (process_.is_alive()) {
      command("stop");
    }
  } catch (const Error&) {
    // A JVM that is shutting down closes the recording by itself.
    if (!process_.ends_within(std::chrono::seconds(1))) {
      throw;
    }
  }
}

}  // namespace hotlens::jvm
