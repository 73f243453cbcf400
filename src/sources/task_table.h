// Gives numbers to the processes and threads of a format that repeats them in each sample.
#pragma once

#include <map>
#include <tuple>

#include "model/profile.h"

namespace hotlens {

// Ids are negative, and names empty, where they are not known.
struct TaskNames {
  int32_t pid = -1;
  std::string_view process;
  int32_t tid = -1;
  std::string_view thread;
};

class TaskTable {
 public:
  explicit TaskTable(Profile& profile) : profile_(profile) {}

  // Tasks that differ in an id or a name are distinct.
  ThreadId thread_of(const TaskNames& task) {
    const ProcessId process = process_of(task);
    const auto key = std::tuple(process, task.tid, std::string(task.thread));

    auto found = threads_.find(key);
    if (found == threads_.end()) {
      found = threads_.emplace(key, profile_.threads.size()).first;
      profile_.threads.push_back({process, task.tid, std::string(task.thread)});
    }
    return found->second;
  }

 private:
  ProcessId process_of(const TaskNames& task) {
    const auto key = std::tuple(task.pid, std::string(task.process));

    auto found = processes_.find(key);
    if (found == processes_.end()) {
      found = processes_.emplace(key, profile_.processes.size()).first;
      profile_.processes.push_back({task.pid, std::string(task.process)});
    }
    return found->second;
  }

  Profile& profile_;
  std::map<std::tuple<int32_t, std::string>, ProcessId> processes_;
  std::map<std::tuple<ProcessId, int32_t, std::string>, ThreadId> threads_;
};

}  // namespace hotlens
