// A private folder in a JVM's own /tmp, for the files that pass between it and us.
#pragma once

#include "record/jvm/target_process.h"

namespace hotlens::jvm {

// /tmp is the one place that both sides reach whatever the JVM's user, root and namespaces are. The
// name is the same at each attach, so that the JVM finds a copy of the agent already loaded.
class MeetingFolder {
 public:
  // Throws if another hotlens has it.
  MeetingFolder(const TargetProcess& process, const File& tmp);
  MeetingFolder(const MeetingFolder&) = delete;
  ~MeetingFolder();

  static constexpr const char* library_name = "libhotlens.so";
  static constexpr const char* reply_name = "reply";
  static constexpr const char* recording_name = "recording.jfr";

  // As the JVM sees it.
  std::string path() const { return "/tmp/" + name_; }
  std::string path_of(std::string_view name) const;

  const File& folder() const { return folder_; }
  std::optional<File> open(const char* name) const;
  void write(const char* name, Bytes content) const;
  void remove(const char* name) const;

 private:
  const TargetProcess& process_;
  const File& tmp_;
  std::string name_;
  File folder_;
};

}  // namespace hotlens::jvm
