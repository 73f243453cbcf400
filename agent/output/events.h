// Encodes the events of one flush.
#pragma once

#include <map>
#include <unordered_map>

#include "agent/output/constant_pools.h"
#include "agent/output/detailed_events.h"
#include "agent/output/label_events.h"

namespace hotlens::agent {

// The fields of hotlens.Recording.
struct RecordingInfo {
  std::string jvm_version;
  std::string cpu_event;
  std::string cpu_mechanism;
  uint64_t cpu_interval = 0;
  uint64_t wall_interval_ns = 0;
  bool is_user_only = false;
  bool is_safepoint_biased = false;
  bool is_attached = false;
  std::string events;
};

using CounterValues = std::map<std::string, uint64_t>;

class EventBatch {
 public:
  explicit EventBatch(const InternTable& entries) : detailed_(entries) {}

  void add_mark(std::string_view mark, uint64_t time_ns);  // Unless it is empty.
  void add_recording(const RecordingInfo& info, uint64_t time_ns);
  void add_retirement(const Retirement& retirement, uint64_t time_ns);
  void add_sample(const Sample& sample, ConstantPools& pools);

  uint64_t sample_count() const { return samples_; }
  size_t size() const { return events_.size(); }

  // Adds those that follow from the samples to the counters, and all to the events. Call it once.
  const jfr::Encoder& finish(CounterValues& counters, uint64_t time_ns);

 private:
  // A thread that sleeps on one stack gets one event for all its samples.
  struct Sleep {
    Sample first;
    uint64_t last_time_ns;
  };

  void begin_sample(JfrType type, const Sample& sample);
  void put_wall_sample(const Sleep& sleep);
  void add_wall_sample(const Sample& sample);

  jfr::Encoder events_;
  jfr::Encoder body_;
  LabelEvents labels_;
  DetailedEvents detailed_;
  std::unordered_map<uint32_t, Sleep> sleeps_;

  uint64_t samples_ = 0;
  uint64_t gaps_ = 0;
  uint64_t unloaded_ = 0;
  std::array<uint64_t, stack_end_count> ends_ = {};
};

}  // namespace hotlens::agent
