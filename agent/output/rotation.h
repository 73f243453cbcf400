// The files of a continuous recording: names each, and keeps them within their limits.
#pragma once

#include "agent/output/recording_file.h"
#include "core/jfr/retention.h"

namespace hotlens::agent {

class Rotation {
 public:
  // The pattern has `%t` or `%n` in its last part, and neither before.
  Rotation(const std::string& pattern, jfr::RetentionLimits limits);

  // Makes the folder if it is not there. Never takes the place of another file.
  Result<RecordingFile> create_next();

  // For a file that is finished. If somebody has removed it meanwhile, it is written again.
  enum class Fate : uint8_t { kept, restored, lost };
  Fate retire(const RecordingFile& file);

  // Whether the file should end before its time, so that the size limit is met in small steps.
  bool is_large(const RecordingFile& file) const;

  // Call after each write to the current file.
  void keep_within_limits(const RecordingFile& current);

  void prune() { retention_.prune(); }

 private:
  std::string next_name(uint64_t attempt);

  std::string folder_;  // Empty, or with a slash at its end.
  std::string name_pattern_;
  jfr::RetentionLimits limits_;
  jfr::Retention retention_;

  uint64_t next_number_ = 0;
  std::optional<uint64_t> size_of_others_;  // Empty until the current file has been pruned for.
};

}  // namespace hotlens::agent
