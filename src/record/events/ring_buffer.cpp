#include "record/events/ring_buffer.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>

#include "record/events/event_opening.h"
#include "record/events/event_plan.h"
#include "record/process/proc_files.h"
#include "support/cache_hint.h"

namespace hotlens::record {
namespace {

// A sample takes the room of a whole stack copy, however little of it is filled.
constexpr size_t sample_size = 64 << 10;

// How long the recorder may be kept from running before samples are lost.
constexpr uint64_t reserve_ms = 100;

constexpr size_t smallest_size = 64 << 10;
constexpr size_t largest_size = 64 << 20;
constexpr size_t largest_total = 1 << 30;
constexpr size_t largest_tracking_size = 512 << 10;
constexpr size_t fewest_samples = 8;

// The stacks of this many samples are still in the cache when they are unwound.
constexpr size_t largest_wake_size = 64 * sample_size;

size_t size_for(uint64_t samples_per_second, size_t cpu_count) {
  // Even at a low rate, the threads that share a CPU can bunch their samples.
  const uint64_t samples = std::max<uint64_t>(samples_per_second * reserve_ms / 1000, 32);
  const size_t most = std::min(largest_size, std::bit_floor(largest_total / cpu_count));
  return std::min(std::bit_ceil(samples * sample_size), most);
}

bool create_all(std::vector<RingBuffer>& buffers, const std::vector<int>& cpus, size_t size,
                size_t wake_size) {
  for (const int cpu : cpus) {
    auto buffer = RingBuffer::create(cpu, size, wake_size);
    if (!buffer) {
      return false;
    }
    buffers.push_back(std::move(*buffer));
  }
  return true;
}

}  // namespace

std::optional<RingBuffer> RingBuffer::create(int cpu, size_t size, size_t wake_size) {
  perf_event_attr attribute = dummy_attribute();
  attribute.watermark = 1;
  attribute.wakeup_watermark = wake_size;

  OpenedEvent opened = open_event(attribute, this_thread, cpu);
  if (opened.refusal != 0) {
    throw explain_refusal(opened.refusal, fmt::format("on CPU {}", cpu), attribute, this_thread);
  }

  // The page before the data says how far each side has got.
  const size_t page_size = getpagesize();
  void* memory = mmap(nullptr, page_size + size, PROT_READ | PROT_WRITE, MAP_SHARED,
                      opened.file.descriptor(), 0);
  if (memory == MAP_FAILED && (errno == EPERM || errno == ENOMEM)) {
    return std::nullopt;
  }
  if (memory == MAP_FAILED) {
    throw Error("cannot map a buffer for samples: {}", describe_errno());
  }

  RingBuffer buffer;
  buffer.owner_ = std::move(opened.file);
  buffer.pages_ = Pages({static_cast<uint8_t*>(memory), page_size + size});
  buffer.data_ = buffer.pages_.bytes().subspan(page_size);
  return buffer;
}

Bytes RingBuffer::record_at(uint64_t position) {
  // Records are aligned, so a header is never split.
  const Bytes rest = data_.subspan(position & (data_.size() - 1));
  const size_t size = load<perf_event_header>(rest.data()).size;
  if (size <= rest.size()) {
    return rest.first(size);
  }

  joined_.assign(rest.begin(), rest.end());
  joined_.insert(joined_.end(), data_.begin(), data_.begin() + (size - rest.size()));
  return joined_;
}

// Samples lie 64 KB apart, and another CPU wrote them. Each starts with its fields and the nearest
// frames, and ends with the size of its stack.
void RingBuffer::prefetch(uint64_t position, uint64_t head) const {
  constexpr uint64_t prefetched_size = 4096;
  const uint64_t mask = data_.size() - 1;

  const uint64_t end = std::min(head, position + prefetched_size);
  for (uint64_t line = position; line < end; line += cache_line_size) {
    hint_read(&data_[line & mask]);
  }
  if (position + largest_stack_copy <= head) {
    hint_read(&data_[(position + largest_stack_copy - sizeof(uint64_t)) & mask]);
  }
}

RingBuffers::RingBuffers(uint64_t samples_per_second)
    : cpus(online_cpus()), wanted_size(size_for(samples_per_second, cpus.size())) {
  for (size = wanted_size; size >= smallest_size; size /= 2) {
    const size_t tracking_size =
        std::clamp<size_t>(size / 16, smallest_size, largest_tracking_size);

    if (create_all(for_samples, cpus, size, std::min(size / 4, largest_wake_size)) &&
        create_all(for_tracking, cpus, tracking_size, 1)) {
      return;
    }
    for_samples.clear();
    for_tracking.clear();
  }

  throw Error(
      "cannot lock the memory for a buffer of samples: this user's other recordings may have used "
      "it up. Raise the limit (ulimit -l 8192), or the allowance: sudo sysctl "
      "kernel.perf_event_mlock_kb=8192");
}

bool RingBuffers::is_cramped() const {
  return size <= wanted_size / 8 && size < 64 * sample_size;
}

uint32_t RingBuffers::stack_copy_size() const {
  return std::min<size_t>(largest_stack_copy, size / fewest_samples);
}

}  // namespace hotlens::record
