// Who each sampled thread was. It outlives the threads until their last samples are written.
#pragma once

#include <sys/types.h>

#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace hotlens::agent {

struct JavaIdentity {
  std::string name;  // In modified UTF-8.
  int64_t id = 0;

  friend bool operator==(const JavaIdentity& left, const JavaIdentity& right) = default;
};

struct ThreadIdentity {
  pid_t id = 0;  // Zero if it is not known.
  std::string name;
  std::optional<JavaIdentity> java;
};

// Threads go by serial numbers, since the kernel reuses its ids.
class ThreadDirectory {
 public:
  uint32_t add(pid_t id);
  void set_java_identity(uint32_t serial, const JavaIdentity& identity);

  // `name` is the kernel's last name for it, if that is known.
  void mark_ended(uint32_t serial, const std::string& name = {});

  // A thread is not forgotten while it is held, since what it has allocated may outlive it.
  void hold(uint32_t serial);
  void release(uint32_t serial);

  // The rest is for the writer.

  ThreadIdentity describe(uint32_t serial);
  std::vector<uint32_t> take_renamed();

  // Call after each flush. Forgets the threads that ended before the flush before.
  void forget_ended();

 private:
  struct Entry {
    ThreadIdentity identity;
    bool has_ended = false;
    uint32_t holds = 0;
  };

  std::mutex mutex_;
  std::unordered_map<uint32_t, Entry> entries_;
  uint32_t last_serial_ = 0;
  std::vector<uint32_t> renamed_;
  std::vector<uint32_t> just_ended_;
  std::vector<uint32_t> long_ended_;
};

}  // namespace hotlens::agent
