// The folder that `record --loop` fills. The JVMs may be unable to see it or to write there, so
// they write elsewhere, and each file is moved once it is closed.
#pragma once

#include "record/jvm/agent_options.h"
#include "support/file.h"

namespace hotlens::jvm {

class LoopFolder {
 public:
  // Creates it if it is not there.
  LoopFolder(std::string path, jfr::RetentionLimits limits);

  enum class Take : uint8_t { closed_files, all_files };

  // Moves files from the folder where a JVM writes. One that cannot be moved stays for a later
  // call, and gives a warning.
  void collect(const File& spool, Take take);

  std::vector<std::string> take_warnings() { return std::exchange(warnings_, {}); }
  bool has_left_files() const { return is_failing_; }

 private:
  void create() const;
  void store(const File& recording, const std::string& name) const;

  std::string path_;
  jfr::Retention retention_;
  std::vector<std::string> warnings_;
  bool is_failing_ = false;
};

}  // namespace hotlens::jvm
