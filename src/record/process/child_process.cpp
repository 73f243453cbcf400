#include "record/process/child_process.h"

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "support/error.h"
#include "support/text.h"

namespace hotlens::record {
namespace {

constexpr int cannot_run_status = 126;
constexpr int not_found_status = 127;

Error cannot_run(const std::string& program, int number) {
  return Error("{}: cannot run it: {}", program, describe_errno(number))
      .with_status(number == ENOENT ? not_found_status : cannot_run_status);
}

// Zero if the file can be run.
int objection_to_running(const std::string& path) {
  const auto status = file_status(path);
  if (!status || access(path.c_str(), X_OK) != 0) {
    return errno;
  }
  return status->is_directory ? EISDIR : 0;
}

[[noreturn]] void run_in_child(const std::string& program, const Launch& launch, int channel) {
  std::vector<char*> arguments;
  for (const std::string& word : launch.command) {
    arguments.push_back(const_cast<char*>(word.c_str()));
  }
  arguments.push_back(nullptr);

  for (const auto& [name, value] : launch.environment) {
    setenv(name.c_str(), value.c_str(), 1);
  }

  char go = 0;
  if (TEMP_FAILURE_RETRY(read(channel, &go, 1)) == 1) {
    // Unlike execv, this hands a script without a `#!` line to the shell.
    execvp(program.c_str(), arguments.data());

    const int number = errno;
    send(channel, &number, sizeof number, MSG_NOSIGNAL);
  }
  _exit(not_found_status);
}

}  // namespace

std::string find_program(const std::string& name) {
  if (name.find('/') != std::string::npos) {
    if (const int objection = objection_to_running(name)) {
      throw cannot_run(name, objection);
    }
    return name;
  }

  const char* chosen = std::getenv("PATH");
  for (std::string_view rest = chosen != nullptr ? chosen : "/bin:/usr/bin"; !rest.empty();) {
    const std::string_view directory = take_until(rest, ':');
    std::string path = fmt::format("{}/{}", directory.empty() ? "." : directory, name);
    if (objection_to_running(path) == 0) {
      return path;
    }
  }

  const bool is_here = objection_to_running("./" + name) == 0;
  throw Error("{}: command not found{}", name, is_here ? ". Did you mean ./" + name + "?" : "")
      .with_status(not_found_status);
}

ChildProcess::ChildProcess(const Launch& launch, const Signals& signals)
    : program_(find_program(launch.command.front())) {
  std::array<int, 2> ends = {-1, -1};
  const bool has_channel = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0;
  channel_ = File(ends[0], program_);
  const File child_end(ends[1], program_);

  pid_ = has_channel ? fork() : -1;
  if (pid_ < 0) {
    throw cannot_run(program_, errno);
  }
  if (pid_ == 0) {
    close(channel_.descriptor());
    signals.restore_in_child();
    run_in_child(program_, launch, child_end.descriptor());
  }
}

ChildProcess::~ChildProcess() {
  if (!is_started_ && !wait_status_) {
    channel_ = {};
    waitpid(pid_, nullptr, 0);
  }
}

void ChildProcess::start() {
  // If a signal has ended the child meanwhile, its status will tell.
  ::send(channel_.descriptor(), "", 1, MSG_NOSIGNAL);

  int number = 0;
  if (TEMP_FAILURE_RETRY(read(channel_.descriptor(), &number, sizeof number)) == sizeof number) {
    throw cannot_run(program_, number);
  }
  is_started_ = true;
}

void ChildProcess::send(int signal) const {
  if (!wait_status_) {
    kill(pid_, signal);
  }
}

std::optional<int> ChildProcess::wait_status() {
  if (int status = 0; !wait_status_ && waitpid(pid_, &status, WNOHANG) == pid_) {
    wait_status_ = status;
  }
  return wait_status_;
}

}  // namespace hotlens::record
