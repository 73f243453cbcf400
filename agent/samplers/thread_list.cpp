#include "agent/samplers/thread_list.h"

#include <dirent.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include <algorithm>

#include "agent/samplers/signal_route.h"
#include "agent/system/kernel.h"

namespace hotlens::agent {
namespace {

// The program keeps the rest of its descriptors.
uint64_t descriptor_allowance() {
  rlimit limit = {};
  getrlimit(RLIMIT_NOFILE, &limit);
  return limit.rlim_cur / 4;
}

bool is_alive(pid_t id) {
  return syscall(SYS_tgkill, getpid(), id, 0) == 0;
}

std::vector<pid_t> list_threads() {
  std::vector<pid_t> ids;

  if (DIR* folder = opendir("/proc/self/task")) {
    while (const dirent* entry = readdir(folder)) {
      if (const auto id = static_cast<pid_t>(std::strtol(entry->d_name, nullptr, 10)); id > 0) {
        ids.push_back(id);
      }
    }
    closedir(folder);
  }

  std::ranges::sort(ids);
  return ids;
}

}  // namespace

ThreadList::ThreadList(CpuPlan plan, ThreadDirectory& directory, Counters& counters)
    : plan_(std::move(plan)),
      directory_(directory),
      counters_(counters),
      spare_descriptors_(descriptor_allowance()),
      random_(now_ns()) {}

SampledThread* ThreadList::find(pid_t id) const {
  SampledThread* thread = buckets_[id % buckets_.size()].load(std::memory_order_acquire);
  while (thread != nullptr && thread->id.load(std::memory_order_acquire) != id) {
    thread = thread->next_in_bucket;
  }
  return thread;
}

SampledThread& ThreadList::free_record_for(pid_t id) {
  std::atomic<SampledThread*>& bucket = buckets_[id % buckets_.size()];

  for (SampledThread* thread = bucket; thread != nullptr; thread = thread->next_in_bucket) {
    if (thread->id == 0) {
      return *thread;
    }
  }

  SampledThread& thread = records_.emplace_back();
  thread.next_in_bucket = bucket;
  bucket = &thread;
  return thread;
}

void ThreadList::open_source(SampledThread& thread, pid_t id, uint64_t first_interval) {
  const bool wants_counter = plan_.mechanism == Mechanism::perf && !thread.switches.is_frequent();

  if (wants_counter && spare_descriptors_ > 0 &&
      thread.cpu.open_counter(plan_, id, first_interval)) {
    --spare_descriptors_;
  } else if (plan_.is_clock && thread.cpu.open_timer(plan_, id)) {
    counters_.add(Counter::threads_on_timers, wants_counter ? 1 : 0);
  } else if (plan_.mechanism != Mechanism::none && is_alive(id)) {
    counters_.add(Counter::threads_not_sampled);
  }
}

void ThreadList::close_source(SampledThread& thread) {
  spare_descriptors_ += thread.cpu.counter() != nullptr ? 1 : 0;
  thread.cpu.close();
}

void ThreadList::reopen_sources() {
  SignalRoute::pause_for([this] {
    for (SampledThread& thread : records_) {
      if (thread.id != 0) {
        close_source(thread);
        open_source(thread, thread.id, plan_.interval);
        thread.cpu.start(plan_, plan_.interval);
      }
    }
  });
}

void ThreadList::move_to_timers() {
  const std::lock_guard lock(mutex_);

  for (SampledThread& thread : records_) {
    if (thread.id == 0 || !thread.switches.is_frequent() || thread.cpu.counter() == nullptr) {
      continue;
    }

    const uint64_t first_interval = random_first_interval();
    SignalRoute::pause_for([&] {
      close_source(thread);
      open_source(thread, thread.id, first_interval);
    });
    thread.cpu.start(plan_, first_interval);
    counters_.add(Counter::threads_moved_to_timers);
  }
}

uint64_t ThreadList::random_first_interval() {
  return plan_.is_clock ? std::uniform_int_distribution<uint64_t>(1, plan_.interval)(random_)
                        : plan_.interval;
}

void ThreadList::stop_using_traps() {
  const std::lock_guard lock(mutex_);
  if (std::exchange(plan_.uses_traps, false)) {
    reopen_sources();
  }
}

void ThreadList::use_signal(int signal) {
  const std::lock_guard lock(mutex_);
  if (std::exchange(plan_.signal, signal) != signal) {
    reopen_sources();
  }
}

SampledThread& ThreadList::find_or_add(pid_t id) {
  if (SampledThread* known = find(id)) {
    return *known;
  }

  SampledThread& thread = free_record_for(id);
  thread.serial = directory_.add(id);
  thread.vm_thread = 0;
  thread.wall_request = 0;
  thread.sleeping = {};
  thread.slow_walk = {};
  thread.switches.reset();

  const uint64_t first_interval = random_first_interval();
  open_source(thread, id, first_interval);

  thread.id = id;
  ++size_;
  thread.cpu.start(plan_, first_interval);
  return thread;
}

void ThreadList::remove(SampledThread& thread, const std::string& name) {
  thread.id = 0;
  --size_;
  close_source(thread);
  directory_.mark_ended(thread.serial, name);
}

void ThreadList::add_current() {
  const pid_t id = current_thread_id();
  const std::lock_guard lock(mutex_);

  // The record may be that of an earlier thread with the same id.
  if (SampledThread* known = find(id)) {
    remove(*known, {});
  }
  find_or_add(id);
}

void ThreadList::remove_current() {
  std::array<char, 17> name = {};
  prctl(PR_GET_NAME, name.data());

  const std::lock_guard lock(mutex_);
  if (SampledThread* known = find(current_thread_id())) {
    remove(*known, name.data());
  }
}

void ThreadList::set_java_thread(pid_t id, const JavaIdentity& identity, uint64_t vm_thread) {
  const std::lock_guard lock(mutex_);
  SampledThread& thread = find_or_add(id);

  thread.vm_thread = vm_thread;
  directory_.set_java_identity(thread.serial, identity);
}

void ThreadList::scan() {
  const std::vector<pid_t> listed = list_threads();

  for (const pid_t id : listed) {
    if (find(id) == nullptr && is_alive(id)) {
      const std::lock_guard lock(mutex_);
      find_or_add(id);
    }
  }

  for_each([&](pid_t id) { return !std::ranges::binary_search(listed, id) && !is_alive(id); },
           [this](SampledThread& thread) { remove(thread, {}); });
}

void ThreadList::for_each(const std::function<bool(pid_t)>& is_wanted,
                          const std::function<void(SampledThread&)>& visit) {
  for (const std::atomic<SampledThread*>& bucket : buckets_) {
    for (SampledThread* thread = bucket; thread != nullptr; thread = thread->next_in_bucket) {
      const pid_t id = thread->id;
      if (id == 0 || !is_wanted(id)) {
        continue;
      }

      const std::lock_guard lock(mutex_);
      if (thread->id == id) {
        visit(*thread);
      }
    }
  }
}

}  // namespace hotlens::agent
