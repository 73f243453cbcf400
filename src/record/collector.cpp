#include "record/collector.h"

#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>

#include "record/trimming.h"

namespace hotlens::record {
namespace {

using std::chrono::milliseconds;

constexpr milliseconds longest_sleep(250);

// Mappings and new threads come in bursts, and each would wake the recorder.
constexpr milliseconds tracking_pause(2);

// As in sched_setattr(2). The C library does not declare it.
struct SchedulingAttributes {
  uint32_t size = sizeof(SchedulingAttributes);
  uint32_t policy = SCHED_OTHER;
  uint64_t flags = 0;
  int32_t nice = 0;
  uint32_t priority = 0;
  uint64_t runtime_ns = 0;
  uint64_t deadline_ns = 0;
  uint64_t period_ns = 0;
};

// The recorded program may keep every CPU busy. A higher priority takes privileges, but since Linux
// 6.12 anybody may ask for short slices, which are served first.
void ask_to_run_promptly() {
  if (sched_getscheduler(0) != SCHED_OTHER) {
    return;
  }

  setpriority(PRIO_PROCESS, gettid(), -20);
  const SchedulingAttributes attributes = {.nice = getpriority(PRIO_PROCESS, gettid()),
                                           .runtime_ns = 500'000};
  syscall(SYS_sched_setattr, 0, &attributes, 0);
}

void watch(const std::vector<RingBuffer>& buffers, std::vector<pollfd>& watched) {
  for (const RingBuffer& buffer : buffers) {
    watched.push_back({.fd = buffer.descriptor(), .events = POLLIN});
  }
}

}  // namespace

Collector::Collector(RingBuffers& buffers, const perf_data::EventTable& events,
                     const StackTops& tops, WritingThread& writing)
    : buffers_(buffers), events_(events), tops_(tops), writing_(writing) {
  ask_to_run_promptly();
}

bool Collector::collect_until(Clock::time_point deadline, Target& target) {
  std::vector<pollfd> watched;
  bool pauses_tracking = false;

  for (auto now = Clock::now(); now < deadline; now = Clock::now()) {
    watched.clear();
    watch(buffers_.for_samples, watched);
    if (!pauses_tracking) {
      watch(buffers_.for_tracking, watched);
    }

    const auto wake_time = now + (pauses_tracking ? tracking_pause : longest_sleep);
    if (!target.wait(std::min(deadline, wake_time), watched) || writing_.has_failed()) {
      return false;
    }

    pauses_tracking = std::any_of(watched.begin() + buffers_.for_samples.size(), watched.end(),
                                  [](const pollfd& entry) { return entry.revents != 0; });
    if (!writing_.batches().is_full()) {
      collect();
    }
  }
  return true;
}

void Collector::collect(Bytes own_records) {
  Batch batch = writing_.batches().take_empty();
  batch.first_round.add_bytes(own_records);

  drain(batch.first_round);
  drain(batch.second_round);
  writing_.batches().push(std::move(batch));
}

void Collector::drain(ByteBuilder& out) {
  for (RingBuffer& buffer : buffers_.for_samples) {
    buffer.drain([&](Bytes record) { add_trimmed(record, events_, tops_, out); });
  }
  for (RingBuffer& buffer : buffers_.for_tracking) {
    buffer.drain([&](Bytes record) { out.add_bytes(record); });
  }
}

}  // namespace hotlens::record
