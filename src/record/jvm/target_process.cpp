#include "record/jvm/target_process.h"

#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <thread>

#include "record/process/family.h"
#include "record/process/proc_files.h"
#include "support/error.h"
#include "support/text.h"

namespace hotlens::jvm {
namespace {

// `Uid` and `Gid` list the real id first, and the effective one second.
uint32_t effective_id(std::string_view ids) {
  take_until(ids, '\t');
  return parse_integer<uint32_t>(take_until(ids, '\t')).value_or(UINT32_MAX);
}

}  // namespace

std::optional<TargetProcess> TargetProcess::find(pid_t pid) {
  TargetProcess process(pid);
  const std::string status = process.read("status");
  if (status.empty()) {
    return std::nullopt;
  }

  process.own_pid_ = inner_pid_of(pid).value_or(pid);
  process.user_ = {effective_id(field_of(status, "Uid")), effective_id(field_of(status, "Gid"))};
  return process;
}

std::string TargetProcess::read(std::string_view name) const {
  return read_proc_file(fmt::format("/proc/{}/{}", pid_, name));
}

std::string TargetProcess::status_field(std::string_view name) const {
  return std::string(field_of(read("status"), name));
}

bool TargetProcess::is_alive() const {
  // A first thread that has ended is a zombie while the others run on.
  const std::string state = status_field("State");
  return !state.empty() && (!state.starts_with('Z') || status_field("Threads") != "1");
}

bool TargetProcess::ends_within(std::chrono::milliseconds patience) const {
  constexpr std::chrono::milliseconds step(10);

  for (; patience.count() > 0 && is_alive(); patience -= step) {
    std::this_thread::sleep_for(step);
  }
  return !is_alive();
}

bool TargetProcess::catches(int signal) const {
  const uint64_t mask = parse_integer<uint64_t>(status_field("SigCgt"), 16).value_or(0);
  return (mask >> (signal - 1) & 1) != 0;
}

bool TargetProcess::has_thread_named(std::string_view name) const {
  return std::ranges::any_of(record::threads_of(pid_), [&](pid_t tid) {
    return trim(read(fmt::format("task/{}/comm", tid))) == name;
  });
}

bool TargetProcess::is_jvm() const {
  return mapped_path("libjvm.so") || mapped_path("libjli.so");
}

std::optional<std::string> TargetProcess::mapped_path(std::string_view file_name) const {
  constexpr std::string_view deleted = " (deleted)";
  const std::string maps = read("maps");

  for (std::string_view rest = maps; !rest.empty();) {
    std::string_view path = take_until(rest, '\n');
    path.remove_prefix(std::min(path.find('/'), path.size()));
    path.remove_suffix(path.ends_with(deleted) ? deleted.size() : 0);

    if (file_name_of(path) == file_name) {
      return std::string(path);
    }
  }
  return std::nullopt;
}

bool TargetProcess::has_option(std::string_view option) const {
  return (read("cmdline") + read("environ")).find(option) != std::string::npos;
}

bool TargetProcess::has_open(const std::string& path) const {
  const auto wanted = file_status(path);
  const std::string folder = fmt::format("/proc/{}/fd/", pid_);

  return wanted && std::ranges::any_of(record::names_in(folder), [&](const std::string& name) {
           const auto status = file_status(folder + name);
           return status && status->device == wanted->device && status->inode == wanted->inode;
         });
}

std::optional<File> TargetProcess::open_in_root(const std::string& path, int flags) const {
  const std::string root_path = fmt::format("/proc/{}/root", pid_);
  const File root(open(root_path.c_str(), O_PATH | O_CLOEXEC), root_path);
  if (root.descriptor() < 0) {
    return std::nullopt;
  }

  const open_how how = {.flags = static_cast<uint64_t>(flags | O_CLOEXEC),
                        .resolve = RESOLVE_IN_ROOT};
  auto descriptor =
      static_cast<int>(syscall(SYS_openat2, root.descriptor(), path.c_str(), &how, sizeof how));

  // Before Linux 5.6, and in some sandboxes.
  if (descriptor < 0 && (errno == ENOSYS || errno == EPERM)) {
    descriptor = openat(root.descriptor(), ("." + path).c_str(), flags | O_CLOEXEC | O_NOFOLLOW);
  }
  return descriptor >= 0 ? std::optional(File(descriptor, root_path + path)) : std::nullopt;
}

std::vector<TargetProcess> TargetProcess::descendant_jvms() const {
  std::vector<TargetProcess> jvms;

  for (const pid_t pid : record::Family({pid_}, true).members()) {
    if (const auto process = find(pid); pid != pid_ && process && process->is_jvm()) {
      jvms.push_back(*process);
    }
  }
  return jvms;
}

}  // namespace hotlens::jvm
