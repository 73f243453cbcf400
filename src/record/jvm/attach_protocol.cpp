#include "record/jvm/attach_protocol.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <csignal>

#include "record/jvm/acting_as.h"
#include "support/error.h"
#include "support/text.h"

namespace hotlens::jvm {
namespace {

using namespace std::chrono_literals;

constexpr auto start_up_patience = 5s;
constexpr auto signal_patience = 3s;
constexpr int signal_attempts = 3;
constexpr timeval answer_patience = {60, 0};

template <typename Condition>
bool wait_until(const TargetProcess& process, std::chrono::seconds patience, Condition condition) {
  const auto deadline = std::chrono::steady_clock::now() + patience;

  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) {
      return false;
    }
    if (process.ends_within(10ms)) {
      throw Error("process {} has ended", process.pid());
    }
  }
  return true;
}

// Empty unless it is this very process that listens: the socket may be left from an earlier one.
std::optional<File> connect_to(const TargetProcess& process, const File& tmp) {
  sockaddr_un address = {.sun_family = AF_UNIX};
  fmt::format_to_n(address.sun_path, sizeof address.sun_path - 1, "/proc/self/fd/{}/.java_pid{}",
                   tmp.descriptor(), process.own_pid());

  File connection(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0),
                  fmt::format("the JVM with pid {}", process.pid()));
  for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO}) {
    setsockopt(connection.descriptor(), SOL_SOCKET, option, &answer_patience,
               sizeof answer_patience);
  }

  const ActingAs user(process);
  ucred peer = {};
  socklen_t size = sizeof peer;
  const bool is_connected =
      connect(connection.descriptor(), reinterpret_cast<sockaddr*>(&address), sizeof address) ==
          0 &&
      getsockopt(connection.descriptor(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0;

  return is_connected && peer.pid == process.pid() ? std::optional(std::move(connection))
                                                   : std::nullopt;
}

// While this file exists, SIGQUIT starts the listener rather than a dump of all threads.
class TriggerFile {
 public:
  TriggerFile(const TargetProcess& process, const File& tmp)
      : tmp_(tmp), name_(fmt::format(".attach_pid{}", process.own_pid())) {
    unlinkat(tmp.descriptor(), name_.c_str(), 0);

    const ActingAs user(process);
    const File file(
        openat(tmp.descriptor(), name_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600), "");
    if (file.descriptor() < 0) {
      throw Error("{}/{}: cannot create it, which attaching needs: {}", tmp.name(), name_,
                  describe_errno());
    }
  }

  TriggerFile(const TriggerFile&) = delete;
  ~TriggerFile() { unlinkat(tmp_.descriptor(), name_.c_str(), 0); }

 private:
  const File& tmp_;
  std::string name_;
};

Error refusal(const TargetProcess& process, std::string_view cause) {
  return Error(
      "cannot attach to process {}: {}. Start it with `hotlens record -- COMMAND`, or record it as "
      "native code with --no-agent.",
      process.pid(), cause);
}

void check_can_attach(const TargetProcess& process) {
  if (process.mapped_path("libj9vm29.so")) {
    throw refusal(process, "it is an OpenJ9 JVM, which has another attach protocol");
  }
  if (process.has_option("-XX:+DisableAttachMechanism")) {
    throw refusal(process, "it runs with -XX:+DisableAttachMechanism");
  }
  if (process.is_stopped()) {
    throw Error("process {0} is stopped. Continue it first: kill -CONT {0}", process.pid());
  }
}

bool handles_signal(const TargetProcess& process) {
  return process.mapped_path("libjvm.so") && process.catches(SIGQUIT);
}

// Early JDK 8 names no threads, so the handler alone must do in the end.
bool is_dispatching_signals(const TargetProcess& process) {
  return handles_signal(process) && process.has_thread_named("Signal Dispatch");
}

void start_listener(const TargetProcess& process, const File& tmp) {
  // A JVM that leaves signals alone (-Xrs) listens from its start.
  const auto is_listening = [&] { return connect_to(process, tmp).has_value(); };
  wait_until(process, start_up_patience,
             [&] { return is_listening() || is_dispatching_signals(process); });
  if (is_listening()) {
    return;
  }

  // A JVM that is still starting may drop the signal.
  const TriggerFile trigger(process, tmp);
  for (int attempt = 0; attempt < signal_attempts; ++attempt) {
    if (!handles_signal(process)) {
      throw refusal(process,
                    "it neither listens for tools nor handles SIGQUIT, which would end it");
    }

    kill(process.pid(), SIGQUIT);
    if (wait_until(process, signal_patience, is_listening)) {
      return;
    }
  }
  throw refusal(process,
                fmt::format("it did not open /tmp/.java_pid{}: attaching is turned off, or the "
                            "socket was deleted",
                            process.own_pid()));
}

}  // namespace

File reach_listener(const TargetProcess& process) {
  auto tmp = process.open_in_root("/tmp", O_PATH | O_DIRECTORY);
  if (!tmp) {
    throw Error("cannot open the /tmp of process {}, which attaching needs: {}", process.pid(),
                describe_errno());
  }

  check_can_attach(process);
  start_listener(process, *tmp);
  return std::move(*tmp);
}

std::string load_agent(const TargetProcess& process, const File& tmp, std::string_view library,
                       std::string_view options) {
  const auto connection = connect_to(process, tmp);
  if (!connection) {
    throw Error("the JVM with pid {} no longer listens", process.pid());
  }

  // The version, the command and its three arguments. `true` says that the path is absolute.
  const std::string request = fmt::format("1{0}load{0}{1}{0}true{0}{2}{0}", '\0', library, options);
  if (send(connection->descriptor(), request.data(), request.size(), MSG_NOSIGNAL) < 0) {
    throw Error("{}: cannot send to it: {}", connection->name(), describe_errno());
  }

  const std::string answer = connection->read_up_to(64 << 10);
  std::string_view rest = answer;
  const std::string_view status = take_until(rest, '\n');
  return trim(rest).empty() ? fmt::format("status {}", status) : std::string(trim(rest));
}

}  // namespace hotlens::jvm
