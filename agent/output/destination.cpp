#include "agent/output/destination.h"

#include "agent/system/kernel.h"

namespace hotlens::agent {

Result<Destination> Destination::open(const Options& options) {
  Destination destination;
  if (options.loop_ns != 0) {
    destination.period_ns_ = options.loop_ns;
    destination.rotation_.emplace(options.file_pattern, options.retention);
  }

  Result<RecordingFile> file = destination.rotation_ ? destination.rotation_->create_next()
                                                     : RecordingFile::create(options.file);
  if (!file) {
    return file.error();
  }

  destination.file_ = std::move(*file);
  return destination;
}

Failure Destination::begin(Writer& writer) {
  Failure failure = writer.begin();

  if (rotation_) {
    next_rotation_ns_ = now_ns() + period_ns_;
    rotation_->keep_within_limits(file_);
  }
  return failure;
}

void Destination::abandon() const {
  if (file_.is_new()) {
    file_.remove();
  }
}

Failure Destination::end_file(Writer& writer) {
  Failure failure = writer.end_chunk();
  const uint64_t written = writer.samples_written();
  const uint64_t samples = written - std::exchange(samples_in_earlier_files_, written);

  const Rotation::Fate fate = rotation_->retire(file_);
  writer.count("files restored", fate == Rotation::Fate::restored ? 1 : 0);
  writer.count("lost: file removed", fate == Rotation::Fate::lost ? samples : 0);
  return failure;
}

Failure Destination::rotate(Writer& writer) {
  // Without a file there is no open chunk, and the samples since the last attempt can still be
  // saved.
  Failure failure = file_.exists() ? end_file(writer) : Failure();
  file_ = {};

  Result<RecordingFile> next = rotation_->create_next();
  file_ = next ? std::move(*next) : RecordingFile::missing(next.error());
  writer.count(next ? "rotations" : "files not created", 1);
  return failure;
}

Failure Destination::flush(Writer& writer) {
  if (!rotation_) {
    return writer.flush();
  }

  const uint64_t time_ns = now_ns();
  const bool is_due = time_ns >= next_rotation_ns_;
  if (is_due) {
    next_rotation_ns_ += ((time_ns - next_rotation_ns_) / period_ns_ + 1) * period_ns_;
  }

  const bool turns = is_due || !file_.exists() || rotation_->is_large(file_);
  const Failure in_old_file = turns ? rotate(writer) : Failure();
  const Failure in_current_file = writer.flush();

  rotation_->keep_within_limits(file_);
  return in_old_file ? in_old_file : in_current_file;
}

Failure Destination::close(Writer& writer) {
  if (!rotation_) {
    return writer.end_chunk();
  }

  if (!file_.exists()) {
    rotate(writer);
  }
  Failure failure = end_file(writer);
  rotation_->prune();
  return failure;
}

}  // namespace hotlens::agent
