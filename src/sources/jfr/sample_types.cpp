#include "sources/jfr/sample_types.h"

#include "support/text.h"

namespace hotlens::jfr {
namespace {

constexpr std::string_view execution_sample = "jdk.ExecutionSample";
constexpr uint64_t millisecond = 1'000'000;

constexpr SampleType clock(std::string_view source, std::string_view name,
                           std::string_view count_field = "") {
  return {.source = source,
          .name = name,
          .count_field = count_field,
          .split = Split::by_state,
          .rank_in_jdk = Rank::jdk_sampled};
}

constexpr SampleType table[] = {
    clock(execution_sample, "cpu"),
    clock("datadog.ExecutionSample", "cpu", "weight"),
    clock("hotlens.PerfEventSample", "cpu"),
    clock("profiler.WallClockSample", "wall", "samples"),
    clock("datadog.MethodSample", "wall", "weight"),
    clock("jdk.NativeMethodSample", "native"),
    {"jdk.CPUTimeSample", "cpu", "", Unit::nanoseconds, "samplingPeriod"},
    {"profiler.WallClockSleeping", "wall", "sleeping", Unit::nanoseconds, "", "", "samplesCount"},

    // An object that opens a TLAB stands for all that will fill it.
    {"jdk.ObjectAllocationInNewTLAB", "alloc", "tlab", Unit::bytes, "tlabSize"},
    {"jdk.ObjectAllocationOutsideTLAB", "alloc", "outside", Unit::bytes, "allocationSize"},
    {"jdk.ObjectAllocationSample", "alloc", "", Unit::bytes, "weight", "", "", Split::none,
     Rank::jdk_sampled},
    {"datadog.ObjectSample", "alloc", "", Unit::bytes, "size", "weight"},
    {"profiler.LiveObject", "live", "", Unit::bytes, "allocationSize"},
    {"datadog.HeapLiveObject", "live", "", Unit::bytes, "size", "weight"},
    {"jdk.OldObjectSample", "live", "", Unit::bytes, "weight"},
    {"hotlens.NativeAllocation", "nativemem", "", Unit::bytes, "weight"},
    {"hotlens.UnfreedMemory", "unfreed", "", Unit::bytes, "weight"},
    {"profiler.Malloc", "nativemem", "", Unit::bytes, "size"},
    {"datadog.NativeMemoryAllocation", "nativemem", "", Unit::bytes, "size", "weight"},

    {"hotlens.QueueTime", "queue", "", Unit::nanoseconds, "weight"},
    {"datadog.QueueTime", "queue", "", Unit::nanoseconds, "duration"},

    {"jdk.JavaMonitorEnter", "lock", "monitor", Unit::nanoseconds, "duration"},
    {"jdk.ThreadPark", "lock", "park", Unit::nanoseconds, "duration", "", "",
     Split::by_parked_class},
    {"profiler.NativeLock", "lock", "native", Unit::nanoseconds, "duration"},

    {"jdk.SocketRead", "socket", "read", Unit::nanoseconds, "duration", "scale"},
    {"jdk.SocketWrite", "socket", "write", Unit::nanoseconds, "duration", "scale"},
    {"datadog.NativeSocketEvent", "socket", "", Unit::nanoseconds, "duration", "weight"},
    {"jdk.SocketRead", "socket-bytes", "read", Unit::bytes, "bytesRead", "scale"},
    {"jdk.SocketWrite", "socket-bytes", "write", Unit::bytes, "bytesWritten", "scale"},
    {"datadog.NativeSocketEvent", "socket-bytes", "", Unit::bytes, "bytesTransferred", "weight"},
};

// The JDK writes `20 ms`, and the others a number of nanoseconds, bytes or events.
uint64_t amount_of(std::string_view setting) {
  std::string text(setting);
  std::erase(text, ' ');

  const auto number = parse_integer<uint64_t>(text);
  return number ? *number : parse_duration(text).value_or(0);
}

bool is_cpu_clock(std::string_view event) {
  return event.empty() || event == "cpu" || event == "itimer" || event == "ctimer" ||
         event == "cpu-clock" || event == "task-clock";
}

// async-profiler writes samples of the wall clock and of any perf event as execution samples. Since
// 2.10, those of the wall clock are the ones with a state.
void name_execution_samples(Series& series, std::string_view state, const ChunkFacts& facts,
                            bool has_default_state) {
  const std::string_view event = facts.setting("jdk.ActiveRecording", "event");
  const bool has_wall_state = has_default_state && state != "STATE_DEFAULT" &&
                              facts.producer == JvmRecorder::other &&
                              !facts.setting(execution_sample, "wall").empty();

  if (event == "wall" || has_wall_state) {
    series.event.name = "wall";
  } else if (!is_cpu_clock(event)) {
    series.event.name = event;
    series.event.unit = Unit::count;
  }
}

uint64_t stated_period(const Event& event, const ChunkFacts& facts) {
  if (facts.producer == JvmRecorder::jdk) {
    return amount_of(facts.setting(event.source, "period"));
  }
  if (event.source.starts_with("datadog.")) {
    return amount_of(facts.setting(event.source, "interval"));
  }

  const uint64_t interval = amount_of(facts.setting(execution_sample, "interval"));
  if (event.name != "wall") {
    return interval;
  }
  const uint64_t wall_interval = amount_of(facts.setting(execution_sample, "wall"));
  const bool is_only_event = facts.setting("jdk.ActiveRecording", "event") == "wall";
  return wall_interval == 0 && is_only_event ? interval : wall_interval;
}

void set_period(Series& series, const ChunkFacts& facts) {
  series.period = stated_period(series.event, facts);
  if (series.period != 0) {
    return;
  }

  // The profilers write zero for their default.
  const bool is_jdk = facts.producer == JvmRecorder::jdk;
  const uint64_t milliseconds = is_jdk ? 20 : series.event.name == "wall" ? 50 : 10;
  series.period = series.event.unit == Unit::count ? 1 : milliseconds * millisecond;
  series.is_period_assumed = is_jdk;
}

// async-profiler gives the plain size of what it sampled once in so many bytes, and our agent the
// plain length of a wait.
uint64_t sampling_distance(const SampleType& type, const ChunkFacts& facts) {
  if (type.name == "lock") {
    return amount_of(facts.setting("hotlens.Recording", "lock"));
  }
  if (type.source == "profiler.Malloc" && facts.producer == JvmRecorder::other) {
    return amount_of(facts.setting(type.source, "nativemem"));
  }
  return type.source == "profiler.LiveObject"
             ? amount_of(facts.setting("jdk.ObjectAllocationInNewTLAB", "alloc"))
             : 0;
}

// The JDK records every park, and most are idle threads that wait for work.
bool is_lock(std::string_view parked_class) {
  return parked_class.starts_with("java/util/concurrent/locks/Reentrant") ||
         parked_class.starts_with("java/util/concurrent/locks/StampedLock") ||
         parked_class.starts_with("java/util/concurrent/Semaphore");
}

}  // namespace

std::span<const SampleType> sample_types() {
  return table;
}

Series describe_series(const SampleType& type, std::string_view detail, const ChunkFacts& facts,
                       bool has_default_state) {
  const bool is_jdk = facts.producer == JvmRecorder::jdk;
  Series series = {.rank = is_jdk ? type.rank_in_jdk : Rank::profiler,
                   .is_snapshot = type.name == "live" || type.name == "unfreed",
                   .repeats_records = type.name == "socket-bytes"};

  Event& event = series.event;
  event = {.name = std::string(type.name), .source = std::string(type.source), .unit = type.unit};

  // Our agent borrows the type of a new TLAB for all its samples.
  const bool is_own_allocation = facts.producer == JvmRecorder::agent && type.name == "alloc";
  event.part = is_own_allocation ? "" : type.part;

  if (type.source == execution_sample || type.source == "hotlens.PerfEventSample") {
    name_execution_samples(series, detail, facts, has_default_state);
  }
  if (event.name == "wall" && event.part.empty()) {
    event.part = detail == "STATE_RUNNABLE" || detail == "RUNNABLE" ? "running" : "sleeping";
  }
  if (type.split == Split::by_parked_class && is_jdk && !is_lock(detail)) {
    event.name = std::exchange(event.part, "");
  }

  if (type.size_field.empty()) {
    set_period(series, facts);
  } else {
    series.period = sampling_distance(type, facts);
    event.is_measured_by_weight = event.name != "cpu";
  }
  return series;
}

}  // namespace hotlens::jfr
