#include "record/process/target.h"

#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>

#include "record/process/proc_files.h"
#include "support/error.h"

namespace hotlens::record {
namespace {

constexpr int signal_status_base = 128;

int milliseconds_until(Clock::time_point deadline) {
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
  return std::clamp<int64_t>(left.count(), 0, INT32_MAX);
}

File open_exit_notice(int32_t pid) {
  const auto process = process_of_thread(pid);
  if (!process) {
    throw Error("no process has the pid {}", pid);
  }
  if (*process != pid) {
    throw Error("{} is a thread of process {}. Record that one, and read it with --thread {}", pid,
                *process, pid);
  }

  const int descriptor = syscall(SYS_pidfd_open, pid, 0);
  if (descriptor < 0) {
    throw Error("cannot watch process {}: {}", pid, describe_errno());
  }
  return {descriptor, fmt::format("process {}", pid)};
}

bool is_readable(const File& file) {
  pollfd entry = {.fd = file.descriptor(), .events = POLLIN};
  return poll(&entry, 1, 0) > 0;
}

}  // namespace

Target::Target(const Launch& launch) {
  pids_ = {child_.emplace(launch, signals_).pid()};
}

Target::Target(const std::vector<int32_t>& pids) : pids_(pids) {
  for (const int32_t pid : pids) {
    exit_notices_.push_back(open_exit_notice(pid));
  }
}

void Target::start() {
  if (child_) {
    child_->start();
  }
}

bool Target::wait(Clock::time_point deadline, std::vector<pollfd>& others) {
  if (has_ended()) {
    return false;
  }

  const size_t count = others.size();
  others.push_back({.fd = signals_.descriptor(), .events = POLLIN});
  for (const File& notice : exit_notices_) {
    others.push_back({.fd = notice.descriptor(), .events = POLLIN});
  }

  poll(others.data(), others.size(), milliseconds_until(deadline));
  const bool has_news = std::any_of(others.begin() + count, others.end(),
                                    [](const pollfd& entry) { return entry.revents != 0; });
  others.resize(count);

  if (has_news) {
    while (const auto signal = signals_.take()) {
      handle(*signal);
    }
    std::erase_if(exit_notices_, is_readable);
  }
  return !has_news || !has_ended();
}

bool Target::wait_until(Clock::time_point deadline) {
  std::vector<pollfd> nothing_else;

  while (wait(deadline, nothing_else)) {
    if (Clock::now() >= deadline) {
      return true;
    }
  }
  return false;
}

void Target::handle(const signalfd_siginfo& signal) {
  const int number = signal.ssi_signo;
  if (number == SIGCHLD) {
    return;
  }
  if (!child_) {
    is_interrupted_ = true;
    return;
  }

  // The terminal sends Ctrl-C and Ctrl-\ to the command as well.
  const bool is_from_keyboard =
      signal.ssi_code == SI_KERNEL && (number == SIGINT || number == SIGQUIT);
  const bool has_got_it = (is_from_keyboard && getpgid(child_->pid()) == getpgrp()) ||
                          static_cast<int32_t>(signal.ssi_pid) == child_->pid();
  if (!has_got_it) {
    child_->send(number);
  }
}

bool Target::has_ended() {
  if (child_) {
    return child_->wait_status().has_value();
  }
  return is_interrupted_ || (!pids_.empty() && exit_notices_.empty());
}

void Target::stop() {
  if (child_ && !has_ended()) {
    child_->send(SIGTERM);
    is_stopped_ = true;
  }
}

int Target::finish() {
  if (!child_) {
    return 0;
  }

  wait_until(Clock::time_point::max());
  const int raw = child_->wait_status().value_or(0);
  const int status = WIFSIGNALED(raw) ? signal_status_base + WTERMSIG(raw) : WEXITSTATUS(raw);
  return is_stopped_ && status == signal_status_base + SIGTERM ? 0 : status;
}

}  // namespace hotlens::record
