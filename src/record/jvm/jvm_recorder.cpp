#include "record/jvm/jvm_recorder.h"

#include <fcntl.h>
#include <sys/file.h>

#include <filesystem>
#include <list>

#include "record/jvm/attached_agent.h"
#include "record/jvm/chunk_copy.h"
#include "record/jvm/launch.h"
#include "record/jvm/loop_folder.h"
#include "record/writing/output_files.h"
#include "sources/jfr/side_recordings.h"
#include "sources/side_folder.h"
#include "support/error.h"

namespace hotlens::jvm {
namespace {

using record::Clock;

using Take = LoopFolder::Take;

Clock::time_point deadline_of(const record::RecordOptions& options) {
  return options.duration ? Clock::now() + *options.duration : Clock::time_point::max();
}

// Calls `collect` now and then, until the target has ended or the time is up.
void collect_until_end(const record::RecordOptions& options, record::Target& target,
                       const std::function<void()>& collect) {
  constexpr auto pause = std::chrono::milliseconds(250);
  const Clock::time_point deadline = deadline_of(options);

  while (Clock::now() < deadline && target.wait_until(std::min(deadline, Clock::now() + pause))) {
    collect();
  }
}

// The agents that are running for us. They stop, whatever happens to the recording.
class Attachments {
 public:
  Attachments() = default;
  Attachments(const Attachments&) = delete;
  ~Attachments() { stop(); }

  void start(const TargetProcess& process, const Request& request) {
    if (std::ranges::any_of(agents_, [&](const AttachedAgent& agent) {
          return agent.process().pid() == process.pid();
        })) {
      return;
    }

    std::list<AttachedAgent> added;
    if (std::string warning = added.emplace_back(process).start(request); !warning.empty()) {
      warnings_.push_back(std::move(warning));
    }
    agents_.splice(agents_.end(), added);
  }

  void try_to_start(const TargetProcess& process, const Request& request) {
    try {
      start(process, request);
    } catch (const Error& error) {
      warnings_.push_back(fmt::format("a child JVM is not recorded: {}", error.what()));
    }
  }

  bool empty() const { return agents_.empty(); }

  void collect(LoopFolder& folder) const {
    for (const AttachedAgent& agent : agents_) {
      folder.collect(agent.spool(), Take::closed_files);
    }
  }

  // Returns their recordings. Those of a loop go into its folder instead.
  std::vector<File> stop(LoopFolder* folder = nullptr) {
    std::vector<File> recordings;

    for (; !agents_.empty(); agents_.pop_front()) {
      recordings.push_back(agents_.front().take_recording());
      try {
        agents_.front().stop();
      } catch (const Error& error) {
        warnings_.push_back(fmt::format("the last second may be missing: {}", error.what()));
      }

      if (folder != nullptr) {
        folder->collect(agents_.front().spool(), Take::all_files);
      }
    }
    return recordings;
  }

  std::vector<std::string> take_warnings() { return std::exchange(warnings_, {}); }

 private:
  std::list<AttachedAgent> agents_;
  std::vector<std::string> warnings_;
};

void attach_to_family(pid_t pid, const Request& request, Attachments& attachments) {
  const auto process = TargetProcess::find(pid);
  if (!process || !process->is_alive()) {
    throw Error("process {} has ended", pid);
  }

  if (process->is_jvm()) {
    attachments.start(*process, request);
  }
  for (const TargetProcess& child : process->descendant_jvms()) {
    attachments.try_to_start(child, request);
  }
}

// One that a killed hotlens has left is used again, since it still holds files.
File claim_side_folder(const std::string& output) {
  std::vector<std::string> ignored;
  if (side_folder::find(output, jfr::unfinished_recording_id, ignored).empty()) {
    side_folder::create(output, jfr::unfinished_recording_id);
  }

  File format = File::open(side_folder::path_for(output) + "/format");
  if (flock(format.descriptor(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw Error("{}: another hotlens is recording a command there. Name another folder with -o.",
                output);
  }
  return format;
}

std::vector<std::string> loop_launched(const record::RecordOptions& options, const Loop& loop,
                                       record::Target& target, const record::OnStart& warn) {
  LoopFolder folder(options.output, loop.limits);
  const File claim = claim_side_folder(options.output);

  // Opened each time, since the agent makes it again if it is removed.
  const std::string spool = side_folder::path_for(options.output);
  const auto collect = [&](Take take) {
    folder.collect(File(open(spool.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC), spool), take);
    warn(folder.take_warnings());
  };

  target.start();
  collect_until_end(options, target, [&] { collect(Take::closed_files); });
  target.stop();
  target.finish();

  // Twice, since a JVM is not seen in the moment between two of its files.
  release_survivors(options.output);
  std::vector<std::string> warnings = release_survivors(options.output);

  collect(Take::all_files);
  if (std::error_code error; !folder.has_left_files()) {
    std::filesystem::remove_all(spool, error);
  }
  return warnings;
}

void loop_attached(const record::RecordOptions& options, LoopFolder& folder,
                   Attachments& attachments, record::Target& target, const record::OnStart& warn) {
  collect_until_end(options, target, [&] {
    attachments.collect(folder);
    warn(folder.take_warnings());
  });

  attachments.stop(&folder);
  warn(folder.take_warnings());
}

}  // namespace

std::vector<std::string> record_launched(const record::RecordOptions& options,
                                         const Request& request, record::Target& target,
                                         const record::OnStart& on_start) {
  if (request.loop) {
    return loop_launched(options, *request.loop, target, on_start);
  }

  const File output = record::create_recording_file(options.output);
  side_folder::create(options.output, jfr::unfinished_recording_id);

  target.start();
  target.wait_until(deadline_of(options));
  target.stop();
  target.finish();

  std::vector<std::string> warnings = release_survivors(options.output);
  const std::string folder = side_folder::path_for(options.output);
  for (const std::string& path : jfr::recordings_in(folder)) {
    append_chunks(File::open(path), output);
  }

  // Only now: if the disk was full, the error above has left the JVMs' own files.
  std::error_code ignored;
  std::filesystem::remove_all(folder, ignored);
  return warnings;
}

std::vector<std::string> record_attached(const record::RecordOptions& options, Request request,
                                         record::Target& target, const record::OnStart& on_start) {
  // Ends the recording even if we are killed.
  if (options.duration) {
    request.timeout_ns =
        std::chrono::nanoseconds(*options.duration + std::chrono::seconds(10)).count();
  }

  std::optional<LoopFolder> folder;
  if (request.loop) {
    folder.emplace(options.output, request.loop->limits);
  }

  target.start();
  if (!target.wait_until(Clock::now() + options.delay)) {
    throw Error("nothing was recorded: it was over before the delay");
  }

  Attachments attachments;
  for (const pid_t pid : target.pids()) {
    attach_to_family(pid, request, attachments);
  }
  if (attachments.empty()) {
    throw Error("process {} is no JVM and has started none, and only a JVM has these events",
                target.pids().front());
  }

  const File output = folder ? File() : record::create_recording_file(options.output);
  on_start(attachments.take_warnings());

  if (folder) {
    loop_attached(options, *folder, attachments, target, on_start);
  } else {
    target.wait_until(deadline_of(options));
  }

  for (const File& recording : attachments.stop()) {
    append_chunks(recording, output);
  }
  target.stop();
  return attachments.take_warnings();
}

}  // namespace hotlens::jvm
