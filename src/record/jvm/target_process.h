// What /proc tells about a process that may be a JVM.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "support/file.h"

namespace hotlens::jvm {

struct User {
  uid_t uid = 0;
  gid_t gid = 0;
};

class TargetProcess {
 public:
  // Empty if there is no such process.
  static std::optional<TargetProcess> find(pid_t pid);

  pid_t pid() const { return pid_; }
  pid_t own_pid() const { return own_pid_; }  // In its pid namespace.
  User user() const { return user_; }         // The effective one, in our user namespace.

  bool is_alive() const;
  bool ends_within(std::chrono::milliseconds patience) const;
  bool is_stopped() const { return status_field("State").starts_with('T'); }
  bool catches(int signal) const;
  bool has_thread_named(std::string_view name) const;

  // Also true for a launcher that has yet to load its JVM.
  bool is_jvm() const;

  // The path of the first mapped file with this name.
  std::optional<std::string> mapped_path(std::string_view file_name) const;

  // Looks at the command line and the environment, but not into files of options.
  bool has_option(std::string_view option) const;

  bool has_open(const std::string& path) const;

  // Opens a path as the process would, with symbolic links resolved under its root. Empty, with
  // errno set, on failure.
  std::optional<File> open_in_root(const std::string& path, int flags) const;

  // Those of its children, and of theirs, that are JVMs.
  std::vector<TargetProcess> descendant_jvms() const;

 private:
  explicit TargetProcess(pid_t pid) : pid_(pid) {}

  // Empty if the process is gone, or hides it.
  std::string read(std::string_view name) const;
  std::string status_field(std::string_view name) const;

  pid_t pid_;
  pid_t own_pid_ = 0;
  User user_;
};

}  // namespace hotlens::jvm
