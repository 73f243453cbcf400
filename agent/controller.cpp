#include "agent/controller.h"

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

  // One that has timed out still holds its file.
  session_.reset();
  auto session = Session::prepare(jvm_, options);
  if (!session) {
    return session.error();
  }

  session_ = std::move(*session);
  is_prepared_ = true;
  return jni != nullptr ? begin(jni, true) : std::string();
}

Result<std::string> Controller::begin(JNIEnv* jni, bool is_attached) {
  is_prepared_ = false;
  Result<std::string> answer = session_->begin(jni, is_attached);

  if (!answer) {
    session_.reset();
  }
  return answer;
}

Result<std::string> Controller::save(const Options& options, JNIEnv* jni) {
  if (!session_ || is_prepared_) {
    return Error{"no recording is running"};
  }
  if (options.file.empty() && !session_->has_named_file()) {
    return Error{"the recording has no file yet: add file=PATH"};
  }

  // After a failure the session stays, so that another file can be named.
  const bool stops = options.action == Action::stop;
  if (Failure failure =
          stops ? session_->stop(jni, options.file) : session_->dump(jni, options.file)) {
    return *failure;
  }

  if (stops) {
    session_.reset();
  }
  return std::string();
}

Result<std::string> Controller::on_jvm_started(JNIEnv* jni) {
  const std::lock_guard lock(mutex_);
  return is_prepared_ ? begin(jni, false) : std::string();
}

Failure Controller::on_jvm_ending(JNIEnv* jni) {
  const std::lock_guard lock(mutex_);
  is_jvm_ending_ = true;
  return session_ ? session_->stop(jni, {}) : std::nullopt;
}

}  // namespace hotlens::agent
