#include "sources/perf_data/process_table.h"

namespace hotlens::perf_data {
namespace {

// A thread is still sampled in the kernel after its exit record, for as long as it takes to free
// its memory.
constexpr uint64_t afterlife_ns = 60'000'000'000;

}  // namespace

ProcessTable::LiveProcess& ProcessTable::process(int32_t pid) {
  const auto found = by_pid_.find(pid);
  return found != by_pid_.end() ? by_pid_.at(pid)
                                : start_process(pid, pid == 0 ? "swapper" : "", {});
}

ProcessTable::LiveProcess& ProcessTable::start_process(int32_t pid, std::string name,
                                                       AddressSpace space) {
  const ProcessId id = processes_.size();
  processes_.push_back({pid, std::move(name)});
  return by_pid_[pid] = {id, std::move(space)};
}

ThreadId ProcessTable::start_thread(LiveProcess& owner, int32_t tid, std::string name) {
  threads_.push_back({owner.id, tid, std::move(name)});
  ++owner.running_threads;
  return by_tid_[pair_key(owner.id, tid)] = threads_.size() - 1;
}

ThreadId ProcessTable::thread(int32_t pid, int32_t tid) {
  LiveProcess& owner = process(pid);

  const auto found = by_tid_.find(pair_key(owner.id, tid));
  return found != by_tid_.end() ? found->second
                                : start_thread(owner, tid, processes_[owner.id].name);
}

void ProcessTable::fork(const TaskRecord& record) {
  // perf announces the threads of a running process with that process's parent, in any order.
  if (record.existed_before) {
    thread(record.pid, record.tid);
    return;
  }

  const ThreadId parent = thread(record.parent_pid, record.parent_tid);
  const std::string name = threads_[parent].name;

  if (record.pid != record.parent_pid && record.pid == record.tid) {
    start_process(record.pid, name, address_space(record.parent_pid));
  }
  start_thread(process(record.pid), record.tid, name);
}

void ProcessTable::rename(const CommRecord& record) {
  if (record.is_exec) {
    start_process(record.pid, std::string(record.name), {});
  }

  const ThreadId renamed = thread(record.pid, record.tid);
  threads_[renamed].name = record.name;
  if (record.pid == record.tid) {
    processes_[threads_[renamed].process].name = record.name;
  }
}

void ProcessTable::exit(const TaskRecord& record, uint64_t time_ns) {
  thread(record.pid, record.tid);

  LiveProcess& owner = process(record.pid);
  if (--owner.running_threads == 0) {
    ended_.push_back({record.pid, owner.id, time_ns});
  }
  forget_processes_ended_before(time_ns - std::min(time_ns, afterlife_ns));
}

void ProcessTable::renew_modules(ModuleList modules) {
  for (auto entry = by_pid_.begin(); entry != by_pid_.end(); ++entry) {
    entry.value().space.renew_modules(modules);
  }
}

void ProcessTable::forget_processes_ended_before(uint64_t time_ns) {
  for (; !ended_.empty() && ended_.front().time_ns < time_ns; ended_.pop_front()) {
    const EndedProcess& ended = ended_.front();
    const auto found = by_pid_.find(ended.pid);

    // The count can be wrong if records were lost or doubled, so only its plain case frees memory.
    if (found != by_pid_.end() && found->second.id == ended.id &&
        found->second.running_threads == 0) {
      by_pid_.erase(found);
    }
  }
}

}  // namespace hotlens::perf_data
