#include "record/jvm/jvm_recorder.h"

#include <filesystem>
#include <list>

#include "core/jfr/separator.h"
#include "record/jvm/attached_agent.h"
#include "record/jvm/launch.h"
#include "record/writing/output_files.h"
#include "sources/jfr/chunk_finder.h"
#include "sources/jfr/side_recordings.h"
#include "sources/side_folder.h"
#include "support/error.h"
#include "support/mapped_file.h"

namespace hotlens::jvm {
namespace {

using record::Clock;

// What a kill left after a JVM's last chunk would make the JDK's tools reject the whole file.
void append_chunks(const File& recording, const File& output) {
  const MappedFile content(recording);

  for (const jfr::ChunkPlace& chunk : jfr::find_chunks(content.bytes()).chunks) {
    if (chunk.is_cut) {
      continue;
    }
    if (chunk.offset == 0 && output.status().size != 0) {
      output.write_all(as_bytes(jfr::separator_before(chunk.bytes)));
    }
    output.write_all(chunk.bytes);
  }
}

void wait_for_end(const record::RecordOptions& options, record::Target& target) {
  target.wait_until(options.duration ? Clock::now() + *options.duration : Clock::time_point::max());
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

  std::vector<File> stop() {
    std::vector<File> recordings;

    for (; !agents_.empty(); agents_.pop_front()) {
      recordings.push_back(agents_.front().take_recording());
      try {
        agents_.front().stop();
      } catch (const Error& error) {
        warnings_.push_back(fmt::format("the last second may be missing: {}", error.what()));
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

}  // namespace

std::vector<std::string> record_launched(const record::RecordOptions& options,
                                         record::Target& target) {
  const File output = record::create_recording_file(options.output);
  side_folder::create(options.output, jfr::unfinished_recording_id);

  target.start();
  wait_for_end(options, target);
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

  const File output = record::create_recording_file(options.output);
  on_start(attachments.take_warnings());
  wait_for_end(options, target);

  for (const File& recording : attachments.stop()) {
    append_chunks(recording, output);
  }
  target.stop();
  return attachments.take_warnings();
}

}  // namespace hotlens::jvm
