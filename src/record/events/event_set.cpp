#include "record/events/event_set.h"

#include <sys/ioctl.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>

#include "record/events/event_opening.h"
#include "record/process/proc_files.h"

namespace hotlens::record {
namespace {

// For the recording, its side files and the binaries that it holds open.
constexpr size_t spare_descriptors = 96;

// Each pass finds only the threads that started during the one before.
constexpr unsigned most_passes = 8;

size_t free_descriptors() {
  rlimit limit = {};
  getrlimit(RLIMIT_NOFILE, &limit);

  const size_t taken = names_in("/proc/self/fd").size() + spare_descriptors;
  return limit.rlim_cur - std::min<size_t>(limit.rlim_cur, taken);
}

void control(const std::vector<File>& files, unsigned long request) {
  for (const File& file : files) {
    ioctl(file.descriptor(), request, 0);
  }
}

}  // namespace

EventSet::EventSet(EventPlan plan)
    : plan_(std::move(plan)), buffers_(plan_.expected_samples_per_second()) {
  for (EventSpec& event : plan_.events) {
    event.attribute.sample_stack_user = buffers_.stack_copy_size();
    kinds_.push_back({event.name, event.attribute});
  }
  kinds_.push_back({plan_.events.front().name, plan_.tracking});
}

int EventSet::open_on_cpus(Kind& kind, int32_t tid) {
  const auto& buffers = &kind == &kinds_.back() ? buffers_.for_tracking : buffers_.for_samples;
  kind.attribute.inherit = tid != every_thread ? 1 : 0;

  for (size_t index = 0; index < buffers.size(); ++index) {
    OpenedEvent opened = open_event(kind.attribute, tid, buffers_.cpus[index]);
    if (opened.refusal == ESRCH) {
      return opened.refusal;
    }
    if (opened.refusal != 0) {
      throw explain_refusal(opened.refusal, kind.name, kind.attribute, tid);
    }

    uint64_t id = 0;
    const int descriptor = opened.file.descriptor();
    if (ioctl(descriptor, PERF_EVENT_IOC_SET_OUTPUT, buffers[index].descriptor()) != 0 ||
        ioctl(descriptor, PERF_EVENT_IOC_ID, &id) != 0) {
      throw Error("cannot record {}: its buffer is refused: {}", kind.name, describe_errno());
    }

    kind.files.push_back(std::move(opened.file));
    kind.ids.push_back(id);
  }
  return 0;
}

int EventSet::open_for_thread(int32_t tid) {
  for (Kind& kind : kinds_) {
    if (const int refusal = open_on_cpus(kind, tid)) {
      return refusal;
    }
  }
  return 0;
}

void EventSet::open_for_command(int32_t pid, bool samples_from_exec) {
  for (Kind& kind : kinds_) {
    kind.attribute.enable_on_exec = samples_from_exec || &kind == &kinds_.back() ? 1 : 0;
  }
  open_for_thread(pid);
}

void EventSet::open_for_system() {
  open_for_thread(every_thread);
}

// Returns whether there were any. `room` is the number of threads that descriptors are left for.
bool EventSet::open_new_threads(std::span<const int32_t> pids, std::set<int32_t>& seen,
                                size_t& room) {
  const size_t seen_before = seen.size();

  std::vector<int32_t> tids;
  for (const int32_t pid : pids) {
    std::ranges::copy(threads_of(pid), std::back_inserter(tids));
  }

  for (const int32_t tid : tids) {
    if (!seen.insert(tid).second) {
      continue;
    }
    if (room == 0) {
      ++uncovered_threads_;
    } else if (open_for_thread(tid) == 0) {
      --room;
    }
  }
  return seen.size() != seen_before;
}

void EventSet::open_for_processes(const Family& family) {
  size_t room = std::max<size_t>(free_descriptors() / (kinds_.size() * buffers_.cpus.size()), 1);
  std::set<int32_t> seen;

  for (unsigned pass = 0; pass < most_passes; ++pass) {
    if (!open_new_threads(family.members(), seen, room)) {
      break;
    }
    may_have_doubles_ = pass != 0;
  }

  if (kinds_.back().files.empty()) {
    throw Error("process {} has already ended", family.heads().front());
  }
}

void EventSet::describe(perf_data::EventTable& table) const {
  for (const Kind& kind : kinds_) {
    const Bytes ids(reinterpret_cast<const uint8_t*>(kind.ids.data()),
                    kind.ids.size() * sizeof(uint64_t));
    table.add(bytes_of(kind.attribute), perf::Words(ids), {&kind.name});
  }
}

void EventSet::start_tracking() const {
  control(kinds_.back().files, PERF_EVENT_IOC_ENABLE);
}

void EventSet::start_sampling() const {
  for (size_t event = 0; event < plan_.events.size(); ++event) {
    control(kinds_[event].files, PERF_EVENT_IOC_ENABLE);
  }
}

void EventSet::stop() const {
  for (const Kind& kind : kinds_) {
    control(kind.files, PERF_EVENT_IOC_DISABLE);
  }
}

EventSet::Totals EventSet::totals_of(size_t event) const {
  Totals totals;

  for (const File& file : kinds_[event].files) {
    std::array<uint64_t, 2> values = {};
    file.read_some({reinterpret_cast<uint8_t*>(values.data()), sizeof values});
    totals.count += values[0];
    totals.lost += values[1];
  }
  return totals;
}

}  // namespace hotlens::record
