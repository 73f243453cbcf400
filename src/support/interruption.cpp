#include "support/interruption.h"

#include <sys/wait.h>

#include <atomic>
#include <csignal>

#include "support/error.h"

namespace hotlens {
namespace {

std::recursive_mutex handlers_mutex;

// A signal handler can reach only globals.
std::atomic<int> put_off = 0;
std::atomic<pid_t> awaited_child = 0;

void put_off_signal(int number) {
  put_off = number;

  if (const pid_t child = awaited_child) {
    kill(child, SIGKILL);
  }
}

}  // namespace

Uninterrupted::Uninterrupted() : lock_(handlers_mutex) {
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXFSZ}) {
    struct sigaction action = {};
    if (sigaction(number, nullptr, &action) == 0 && action.sa_handler == SIG_DFL) {
      signal(number, put_off_signal);
      caught_.push_back(number);
    }
  }
}

Uninterrupted::~Uninterrupted() {
  for (const int number : caught_) {
    signal(number, SIG_DFL);
  }
  if (put_off != 0) {
    raise(put_off);
  }
}

void stop_if_interrupted() {
  if (put_off != 0) {
    throw Error("interrupted");
  }
}

int wait_for_child(pid_t child) {
  awaited_child = child;
  if (put_off != 0) {
    kill(child, SIGKILL);
  }

  // Until the child is reaped, no other process can have its id.
  siginfo_t ignored = {};
  TEMP_FAILURE_RETRY(waitid(P_PID, child, &ignored, WEXITED | WNOWAIT));
  awaited_child = 0;

  int status = -1;
  waitpid(child, &status, 0);
  return status;
}

}  // namespace hotlens
