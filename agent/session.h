// One recording, from its start to its end.
#pragma once

#include "agent/events/event_set.h"
#include "agent/output/destination.h"
#include "agent/samplers/sampler.h"

namespace hotlens::agent {

// One thread at a time may call it.
class Session {
 public:
  // Does all that can fail because of the options. The JVM need not have started.
  static Result<std::unique_ptr<Session>> prepare(Jvm& jvm, const Options& options);

  Session(Jvm& jvm, Options options, CpuPlan plan, Destination destination);
  ~Session() { worker_.stop(); }

  // Starts sampling. The answer holds warnings.
  Result<std::string> begin(JNIEnv* jni, bool is_attached);

  // After a begin() that has failed.
  void abandon() const { destination_.abandon(); }

  // These also copy the recording to `path`, unless that is empty.
  Failure dump(JNIEnv* jni, const std::string& path);
  Failure stop(JNIEnv* jni, const std::string& path);

  bool is_running();
  const std::string& file_pattern() const { return options_.file_pattern; }
  std::string status();

  // A line for each, with its name and its total.
  std::string counters();

 private:
  RecordingInfo describe(bool uses_jvmti, bool is_attached) const;
  void run_in_background();
  Failure finish();

  Jvm& jvm_;
  const Options options_;
  const CpuPlan plan_;
  uint64_t start_ns_ = 0;

  Worker worker_;
  Destination destination_;
  Storage storage_;
  ThreadDirectory threads_;
  CodeNames names_;

  // The background thread shares these.
  std::mutex mutex_;
  std::optional<Writer> writer_;
  std::unique_ptr<Sampler> sampler_;
  std::unique_ptr<EventSet> events_;
};

}  // namespace hotlens::agent
