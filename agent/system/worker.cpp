#include "agent/system/worker.h"

#include <linux/futex.h>

#include <cerrno>

#include "agent/system/kernel.h"

namespace hotlens::agent {

void Bell::ring() {
  if (has_rung_.load() == 0 && has_rung_.exchange(1) == 0) {
    syscall(SYS_futex, &has_rung_, FUTEX_WAKE_PRIVATE, 1);
  }
}

void Bell::wait_until(uint64_t deadline_ns) {
  const timespec deadline = to_timespec(deadline_ns);

  while (has_rung_.exchange(0) == 0) {
    const long result = syscall(SYS_futex, &has_rung_, FUTEX_WAIT_BITSET_PRIVATE, 0, &deadline,
                                nullptr, FUTEX_BITSET_MATCH_ANY);
    if (result != 0 && errno == ETIMEDOUT) {
      return;
    }
  }
}

bool Worker::start(const char* name, std::function<void()> body) {
  name_ = name;
  body_ = std::move(body);
  should_stop_ = false;
  is_running_ = pthread_create(&thread_, nullptr, run, this) == 0;
  return is_running_;
}

void* Worker::run(void* worker) {
  const auto* self = static_cast<Worker*>(worker);
  pthread_setname_np(pthread_self(), self->name_);
  self->body_();
  return nullptr;
}

void Worker::stop() {
  if (is_running_) {
    should_stop_ = true;
    bell_.ring();
    pthread_join(thread_, nullptr);
    is_running_ = false;
  }
}

bool Worker::sleep_until(uint64_t deadline_ns) {
  bell_.wait_until(deadline_ns);
  return !should_stop_;
}

}  // namespace hotlens::agent
