#include "agent/controller.h"

#include "agent/hotspot/flags.h"
#include "agent/output/file_pattern.h"

namespace hotlens::agent {

Result<std::string> Controller::execute(const Options& options, JNIEnv* jni) {
  const std::lock_guard lock(mutex_);

  switch (options.action) {
    case Action::start:
      return start(options, jni);
    case Action::stop:
    case Action::dump:
      return save(options, jni);
    case Action::status:
      return session_ ? session_->status() : "not running";
    case Action::counters:
      return session_ && !is_prepared_ ? session_->counters() : last_counters_;
    default:
      return {HOTLENS_VERSION};
  }
}

Result<std::string> Controller::start(const Options& options, JNIEnv* jni) {
  if (is_prepared_ || (session_ && session_->is_running())) {
    return Error{"a recording is already running: stop it first"};
  }
  if (is_jvm_ending_) {
    return Error{"the JVM is shutting down"};
  }

  if (!has_come_late_) {
    has_come_late_ =
        jni != nullptr &&
        !(jvm_.layout && read_flag(*jvm_.layout, "DebugNonSafepoints").value_or(false));
  }

  // One that has timed out still holds its file.
  session_.reset();
  auto session = Session::prepare(jvm_, options);
  if (!session) {
    return session.error();
  }

  session_ = std::move(*session);
  is_prepared_ = true;
  return jni != nullptr ? begin(jni) : std::string();
}

Result<std::string> Controller::begin(JNIEnv* jni) {
  is_prepared_ = false;
  Result<std::string> answer = session_->begin(jni, *has_come_late_);

  if (!answer) {
    session_->abandon();
    session_.reset();
  }
  return answer;
}

Result<std::string> Controller::save(const Options& options, JNIEnv* jni) {
  if (!session_ || is_prepared_) {
    return Error{"no recording is running"};
  }
  if (options.file.empty() && session_->file_pattern().empty()) {
    return Error{"the recording has no file yet: add file=PATH, or output=jfr in JMH"};
  }

  // The same pattern may give another name by now, but means the same recording.
  const std::string copy = options.file_pattern != session_->file_pattern() ? options.file : "";

  // It would always be zero, and the copy would take the place of a loop's first file.
  if (!copy.empty() && has_field(options.file_pattern, 'n')) {
    return Error{"%n numbers only the files of a loop: leave out file, or give another name"};
  }

  // After a failure the session stays, so that another file can be named.
  const bool stops = options.action == Action::stop;
  if (Failure failure = stops ? session_->stop(jni, copy) : session_->dump(jni, copy)) {
    return *failure;
  }

  if (stops) {
    last_counters_ = session_->counters();
    session_.reset();
  }
  return std::string();
}

Result<std::string> Controller::on_jvm_started(JNIEnv* jni) {
  const std::lock_guard lock(mutex_);
  return is_prepared_ ? begin(jni) : std::string();
}

Failure Controller::on_jvm_ending(JNIEnv* jni) {
  const std::lock_guard lock(mutex_);
  is_jvm_ending_ = true;
  return session_ ? session_->stop(jni, {}) : std::nullopt;
}

}  // namespace hotlens::agent
