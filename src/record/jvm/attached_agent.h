// Runs the agent in a JVM that is already running.
#pragma once

#include "record/jvm/agent_options.h"
#include "record/jvm/meeting_folder.h"

namespace hotlens::jvm {

class AttachedAgent {
 public:
  // Attaches, but loads nothing yet.
  explicit AttachedAgent(const TargetProcess& process);
  AttachedAgent(const AttachedAgent&) = delete;

  const TargetProcess& process() const { return process_; }

  // Returns the agent's warnings.
  std::string start(const Request& request);

  // Does nothing if the JVM has ended.
  void stop();

  // Stops a recording that somebody else started, if its file is in that folder.
  void stop_writing_into(const std::string& folder);

  // Where the files of a loop appear.
  const File& spool() const { return folder_.folder(); }

  // What start() began, unless that was a loop. It stays readable when the JVM and its /tmp are
  // gone.
  File take_recording() { return std::move(recording_); }

 private:
  std::string place_library() const;
  void wait_for_start_up() const;
  std::string command(const std::string& options) const;

  TargetProcess process_;
  File tmp_;
  MeetingFolder folder_;
  std::string library_;  // As the JVM sees it.
  File recording_;
};

}  // namespace hotlens::jvm
