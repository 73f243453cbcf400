#include "agent/samplers/thread_hooks.h"

#include <dlfcn.h>

#include <set>

#include "agent/native/import_hook.h"
#include "agent/samplers/trap_policy.h"
#include "agent/system/kernel.h"

namespace hotlens::agent {
namespace {

std::mutex watch_mutex;
std::atomic<ThreadList*> watched = nullptr;

template <typename Use>
void with_watched(Use use) {
  if (are_threads_watched()) {
    const std::lock_guard lock(watch_mutex);
    if (ThreadList* threads = watched) {
      use(*threads);
    }
  }
}

// The destructor of a key runs however the thread ends.
void watch_for_exit() {
  static const pthread_key_t key = [] {
    pthread_key_t created = {};
    pthread_key_create(&created, [](void* /*value*/) {
      with_watched([](ThreadList& threads) { threads.remove_current(); });
    });
    return created;
  }();

  pthread_setspecific(key, &watched);
}

struct ThreadStart {
  void* (*function)(void*);
  void* argument;
};

// Not inlined, so that run_thread() can end in a tail call and leave no frame of its own.
__attribute__((noinline)) ThreadStart announce_thread(void* start) {
  const ThreadStart copy = *std::unique_ptr<ThreadStart>(static_cast<ThreadStart*>(start));
  watch_for_exit();
  with_watched([](ThreadList& threads) { threads.add_current(); });
  return copy;
}

void* run_thread(void* start) {
  const ThreadStart thread = announce_thread(start);
  return thread.function(thread.argument);
}

int create_thread(pthread_t* thread, const pthread_attr_t* attributes, void* (*function)(void*),
                  void* argument) {
  auto* start = new (std::nothrow) ThreadStart{function, argument};
  const int error =
      start != nullptr ? pthread_create(thread, attributes, run_thread, start) : EAGAIN;

  if (error != 0) {
    delete start;
  }
  return error;
}

std::atomic<const Module*> hooked_jvm_library = nullptr;

__attribute__((noinline)) void announce_library(const char* path) {
  if (path != nullptr && !is_part_of_jdk(path, *hooked_jvm_library)) {
    with_watched([](ThreadList& threads) { threads.stop_using_traps(); });
  }
}

// Through the tail call, the dynamic linker still sees the JVM as the caller, with its search path.
void* open_library(const char* path, int flags) {
  announce_library(path);
  return dlopen(path, flags);
}

}  // namespace

ThreadWatch::ThreadWatch(ThreadList& threads) {
  watched = &threads;
}

ThreadWatch::~ThreadWatch() {
  const std::lock_guard lock(watch_mutex);
  watched = nullptr;
}

bool are_threads_watched() {
  return watched != nullptr;
}

void hook_thread_creation(const Module& module) {
  static std::mutex mutex;
  static auto& hooked = *new std::set<std::pair<const Module*, uint64_t>>();

  // The agent is a JNI library too, and the hook would call itself.
  if (module.holds_code_at({reinterpret_cast<uint64_t>(create_thread)})) {
    return;
  }

  const std::lock_guard lock(mutex);
  if (hooked.emplace(&module, module.load_bias()).second) {
    redirect_import(module, "pthread_create", reinterpret_cast<void*>(create_thread));
  }
}

void hook_library_loading(const Module& jvm_library) {
  if (hooked_jvm_library.exchange(&jvm_library) == nullptr) {
    redirect_import(jvm_library, "dlopen", reinterpret_cast<void*>(open_library));
  }
}

void note_java_thread(const JavaIdentity& identity, uint64_t vm_thread) {
  watch_for_exit();
  with_watched([&](ThreadList& threads) {
    threads.set_java_thread(current_thread_id(), identity, vm_thread);
  });
}

}  // namespace hotlens::agent
