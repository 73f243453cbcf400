// Where a recording goes: to one file, or with `loop` to one after another.
#pragma once

#include "agent/options.h"
#include "agent/output/rotation.h"
#include "agent/output/writer.h"

namespace hotlens::agent {

class Destination {
 public:
  static Result<Destination> open(const Options& options);

  // The same object throughout, for a Writer to refer to.
  RecordingFile& file() { return file_; }

  // Makes the file a valid recording, and starts the clock of a loop.
  Failure begin(Writer& writer);

  // After a start that has failed, leaves things as they were.
  void abandon() const;

  // When flush() should be called at the latest.
  uint64_t next_rotation_ns() const { return next_rotation_ns_; }

  // Writes the samples that are there, and turns to the next file if it is time. If that cannot be
  // created, samples are counted as lost until a later call succeeds.
  Failure flush(Writer& writer);

  // Writes the last samples. The file can still be copied.
  Failure close(Writer& writer);

 private:
  Failure rotate(Writer& writer);
  Failure end_file(Writer& writer);

  RecordingFile file_;
  std::optional<Rotation> rotation_;
  uint64_t period_ns_ = 0;
  uint64_t next_rotation_ns_ = UINT64_MAX;
  uint64_t samples_in_earlier_files_ = 0;
};

}  // namespace hotlens::agent
