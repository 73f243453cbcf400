// Clocks and thread ids. All of it is safe in a signal handler.
#pragma once

#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>
#include <ctime>

namespace hotlens::agent {

constexpr uint64_t millisecond_ns = 1'000'000;
constexpr uint64_t second_ns = 1'000'000'000;

// Zero if the clock is gone, as that of a thread that has ended is.
inline uint64_t now_ns(clockid_t clock = CLOCK_MONOTONIC) {
  timespec time = {};
  clock_gettime(clock, &time);
  return time.tv_sec * second_ns + time.tv_nsec;
}

inline timespec to_timespec(uint64_t ns) {
  return {static_cast<time_t>(ns / second_ns), static_cast<long>(ns % second_ns)};
}

inline pid_t current_thread_id() {
  return static_cast<pid_t>(syscall(SYS_gettid));
}

// The kernel's MAKE_THREAD_CPUCLOCK(id, CPUCLOCK_SCHED). The C library offers it only for a
// pthread_t.
inline clockid_t cpu_clock_of(pid_t thread_id) {
  return static_cast<clockid_t>(~static_cast<uint32_t>(thread_id) << 3 | 6);
}

}  // namespace hotlens::agent
