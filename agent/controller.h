// Carries out the agent's actions, one at a time.
#pragma once

#include "agent/session.h"

namespace hotlens::agent {

class Controller {
 public:
  explicit Controller(Jvm& jvm) : jvm_(jvm) {}

  Jvm& jvm() const { return jvm_; }

  // Before the JVM has started, `jni` is null, and a recording is only prepared. The answer is text
  // for the user.
  Result<std::string> execute(const Options& options, JNIEnv* jni);

  // Begins the recording that was prepared, if there is one.
  Result<std::string> on_jvm_started(JNIEnv* jni);

  Failure on_jvm_ending(JNIEnv* jni);

 private:
  Result<std::string> start(const Options& options, JNIEnv* jni);
  Result<std::string> begin(JNIEnv* jni);
  Result<std::string> save(const Options& options, JNIEnv* jni);

  Jvm& jvm_;
  std::mutex mutex_;
  std::unique_ptr<Session> session_;
  std::string last_counters_;

  // Whether code was compiled without DebugNonSafepoints. Empty before the first start.
  std::optional<bool> has_come_late_;

  bool is_prepared_ = false;
  bool is_jvm_ending_ = false;
};

}  // namespace hotlens::agent
