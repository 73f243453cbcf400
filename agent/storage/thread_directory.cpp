#include "agent/storage/thread_directory.h"

#include "agent/system/handles.h"

namespace hotlens::agent {

uint32_t ThreadDirectory::add(pid_t id) {
  const std::lock_guard lock(mutex_);
  entries_[++last_serial_].identity.id = id;
  return last_serial_;
}

void ThreadDirectory::set_java_identity(uint32_t serial, const JavaIdentity& identity) {
  const std::lock_guard lock(mutex_);
  std::optional<JavaIdentity>& java = entries_[serial].identity.java;

  // The launcher attaches the main thread a second time, under another name, to end the JVM.
  if (!java || (java->id == identity.id && java->name != identity.name)) {
    java = identity;
    renamed_.push_back(serial);
  }
}

void ThreadDirectory::mark_ended(uint32_t serial, const std::string& name) {
  const std::lock_guard lock(mutex_);
  Entry& entry = entries_[serial];

  entry.has_ended = true;
  if (!name.empty()) {
    entry.identity.name = name;
  }
  just_ended_.push_back(serial);
}

void ThreadDirectory::hold(uint32_t serial) {
  const std::lock_guard lock(mutex_);
  ++entries_[serial].holds;
}

void ThreadDirectory::release(uint32_t serial) {
  const std::lock_guard lock(mutex_);
  Entry& entry = entries_[serial];

  if (--entry.holds == 0 && entry.has_ended) {
    just_ended_.push_back(serial);
  }
}

ThreadIdentity ThreadDirectory::describe(uint32_t serial) {
  const std::lock_guard lock(mutex_);
  const auto found = entries_.find(serial);
  if (found == entries_.end()) {
    return {};
  }

  ThreadIdentity& identity = found->second.identity;
  if (!found->second.has_ended) {
    const std::string line =
        read_text_file("/proc/self/task/" + std::to_string(identity.id) + "/comm");
    identity.name = line.empty() ? identity.name : line.substr(0, line.size() - 1);
  }
  return identity;
}

std::vector<uint32_t> ThreadDirectory::take_renamed() {
  const std::lock_guard lock(mutex_);
  return std::exchange(renamed_, {});
}

void ThreadDirectory::forget_ended() {
  const std::lock_guard lock(mutex_);
  for (const uint32_t serial : long_ended_) {
    if (entries_[serial].holds == 0) {
      entries_.erase(serial);
    }
  }
  long_ended_ = std::exchange(just_ended_, {});
}

}  // namespace hotlens::agent
