#include "agent/samplers/perf_counter.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "agent/samplers/signal_route.h"

namespace hotlens::agent {
namespace {

bool direct_signal(int descriptor, pid_t thread_id, int signal) {
  const f_owner_ex owner = {F_OWNER_TID, thread_id};
  return fcntl(descriptor, F_SETOWN_EX, &owner) == 0 && fcntl(descriptor, F_SETSIG, signal) == 0 &&
         fcntl(descriptor, F_SETFL, O_ASYNC) == 0;
}

}  // namespace

std::optional<PerfCounter> PerfCounter::open(perf_event_attr attribute, uint64_t period,
                                             pid_t thread_id, int signal) {
  attribute.sample_period = period;
  attribute.disabled = 1;
  attribute.exclude_hv = attribute.exclude_kernel;
  attribute.sample_type = attribute.exclude_kernel == 0 ? PERF_SAMPLE_CALLCHAIN : 0;
  attribute.exclude_callchain_user = 1;

  if (signal == SIGTRAP) {
    attribute.sigtrap = 1;
    attribute.remove_on_exec = 1;
    attribute.sig_data = SignalRoute::trap_mark(thread_id);
  }

  PerfCounter counter;
  counter.descriptor_ = Descriptor(static_cast<int>(
      syscall(SYS_perf_event_open, &attribute, thread_id, -1, -1, PERF_FLAG_FD_CLOEXEC)));

  // The event is never re-armed: it goes on, and signals every overflow.
  if (!counter.descriptor_ ||
      (signal != SIGTRAP && !direct_signal(counter.descriptor_.number(), thread_id, signal))) {
    return std::nullopt;
  }

  // A page for the kernel's header and one for records.
  if (attribute.exclude_kernel == 0) {
    counter.buffer_ = Mapping::shared(counter.descriptor_, 2 * sysconf(_SC_PAGESIZE));
  }
  return counter;
}

void PerfCounter::enable() const {
  ioctl(descriptor_.number(), PERF_EVENT_IOC_ENABLE, 0);
}

void PerfCounter::set_period(uint64_t period) const {
  ioctl(descriptor_.number(), PERF_EVENT_IOC_PERIOD, &period);
}

bool PerfCounter::has_overflows() const {
  auto& page = *buffer_.as<perf_event_mmap_page>();
  return std::atomic_ref(page.data_head).load(std::memory_order_acquire) != page.data_tail;
}

uint64_t PerfCounter::word_at(uint64_t position) const {
  const uint64_t page_size = buffer_.size() / 2;
  return load<uint64_t>(buffer_.data() + page_size + (position & (page_size - 1)));
}

bool PerfCounter::take_overflow(Overflow& overflow) const {
  auto& page = *buffer_.as<perf_event_mmap_page>();
  overflow.lost = 0;
  overflow.kernel_frame_count = 0;

  while (has_overflows()) {
    // A sample has the length of its call chain and then the chain. A loss has an id and a count.
    const uint64_t record = page.data_tail;
    const auto header = std::bit_cast<perf_event_header>(word_at(record));
    const uint64_t length = header.type == PERF_RECORD_SAMPLE ? word_at(record + 8) : 0;

    for (uint64_t index = 0; index < std::min<uint64_t>(length, most_kernel_frames); ++index) {
      if (const uint64_t address = word_at(record + 16 + 8 * index); address < PERF_CONTEXT_MAX) {
        overflow.kernel_frames[overflow.kernel_frame_count++] = address;
      }
    }
    overflow.lost = header.type == PERF_RECORD_LOST ? word_at(record + 16) : 0;

    std::atomic_ref(page.data_tail).store(record + header.size, std::memory_order_release);
    if (header.type == PERF_RECORD_SAMPLE || overflow.lost != 0) {
      return true;
    }
  }
  return false;
}

}  // namespace hotlens::agent
