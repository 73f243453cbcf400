// Follows processes and threads through fork, exec, renaming and exit. Records come in time order.
#pragma once

#include <deque>

#include "model/profile.h"
#include "sources/perf_data/address_space.h"
#include "sources/perf_data/task_records.h"

namespace hotlens::perf_data {

class ProcessTable {
 public:
  ProcessTable(std::vector<Process>& processes, std::vector<Thread>& threads)
      : processes_(processes), threads_(threads) {}

  // These add a process or thread that no record has announced. The reference lasts until the
  // next call of any method.
  AddressSpace& address_space(int32_t pid) { return process(pid).space; }
  ThreadId thread(int32_t pid, int32_t tid);

  void fork(const TaskRecord& record);
  void rename(const CommRecord& record);
  void exit(const TaskRecord& record, uint64_t time_ns);

  void renew_modules(ModuleList modules);

 private:
  struct LiveProcess {
    ProcessId id = 0;
    AddressSpace space;
    int64_t running_threads = 0;
  };

  struct EndedProcess {
    int32_t pid;
    ProcessId id;
    uint64_t time_ns;
  };

  LiveProcess& process(int32_t pid);
  LiveProcess& start_process(int32_t pid, std::string name, AddressSpace space);
  ThreadId start_thread(LiveProcess& owner, int32_t tid, std::string name);
  void forget_processes_ended_before(uint64_t time_ns);

  std::vector<Process>& processes_;
  std::vector<Thread>& threads_;
  HashMap<int32_t, LiveProcess> by_pid_;
  HashMap<uint64_t, ThreadId> by_tid_;  // Keyed with the ProcessId.
  std::deque<EndedProcess> ended_;
};

}  // namespace hotlens::perf_data
