#include "agent/system/fault_guard.h"

#include <pthread.h>
#include <ucontext.h>

#include <array>
#include <csetjmp>
#include <mutex>

#include "agent/system/signal_chain.h"

namespace hotlens::agent {
namespace {

// The first use of a thread-local variable may allocate, so a thread's guard is found in a table.
struct Guard {
  std::atomic<pthread_t> thread;
  std::atomic<sigjmp_buf*> landing;
};

constexpr unsigned table_bits = 10;
constexpr size_t most_probes = 16;

std::array<Guard, (1 << table_bits) + most_probes> guards;
SignalChain segmentation_faults;
SignalChain bus_errors;

Guard* first_probe(pthread_t thread) {
  return &guards[(uint64_t)thread * 0x9E3779B97F4A7C15 >> (64 - table_bits)];
}

Guard* find_guard(pthread_t thread) {
  Guard* first = first_probe(thread);
  for (Guard* guard = first; guard != first + most_probes; ++guard) {
    if (guard->thread.load(std::memory_order_relaxed) == thread) {
      return guard;
    }
  }
  return nullptr;
}

Guard* claim_guard(pthread_t thread) {
  Guard* first = first_probe(thread);
  for (Guard* guard = first; guard != first + most_probes; ++guard) {
    if (pthread_t nobody = {}; guard->thread.compare_exchange_strong(nobody, thread)) {
      return guard;
    }
  }
  return nullptr;
}

void on_fault(int signal, siginfo_t* info, void* context) {
  const Guard* guard = find_guard(pthread_self());
  const bool is_from_kernel = info->si_code > 0;

  if (guard != nullptr && guard->landing != nullptr && is_from_kernel) {
    pthread_sigmask(SIG_SETMASK, &static_cast<ucontext_t*>(context)->uc_sigmask, nullptr);
    siglongjmp(*guard->landing, 1);
  }

  (signal == SIGSEGV ? segmentation_faults : bus_errors).pass_on(signal, info, context);
}

bool run_with_landing(Guard& guard, void (*body)(void*), void* argument) {
  sigjmp_buf landing;
  if (sigsetjmp(landing, 0) != 0) {
    return false;
  }

  guard.landing.store(&landing, std::memory_order_relaxed);
  std::atomic_signal_fence(std::memory_order_seq_cst);
  body(argument);
  return true;
}

}  // namespace

void install_fault_guard() {
  static std::once_flag once;
  std::call_once(once, [] {
    segmentation_faults.install(SIGSEGV, on_fault);
    bus_errors.install(SIGBUS, on_fault);
  });
}

bool detail::run_guarded(void (*body)(void*), void* argument) {
  // A sample may interrupt guarded code, whose guard it then borrows.
  Guard* const outer = find_guard(pthread_self());
  Guard* const guard = outer != nullptr ? outer : claim_guard(pthread_self());
  if (guard == nullptr) {
    return false;
  }

  sigjmp_buf* const outer_landing = guard->landing.load(std::memory_order_relaxed);
  const bool has_finished = run_with_landing(*guard, body, argument);
  guard->landing.store(outer_landing, std::memory_order_relaxed);

  if (outer == nullptr) {
    guard->thread.store({}, std::memory_order_release);
  }
  return has_finished;
}

}  // namespace hotlens::agent
