// Takes one stack into the storage. Every sampler that has a thread's registers goes through it.
#pragma once

#include "agent/hotspot/walker.h"
#include "agent/jvm/jvm.h"

namespace hotlens::agent {

class StackSource {
 public:
  // The bell rings when a walk meets code of a library that may be new.
  StackSource(Jvm& jvm, Storage& storage, size_t depth_limit, Bell& bell)
      : walker_(*jvm.layout, jvm.modules, jvm.collections),
        vm_threads_(*jvm.vm_threads),
        storage_(storage),
        depth_limit_(depth_limit),
        bell_(bell) {}

  // Walks, then calls `use(trace, end)`. False if there was no room to work in. Safe in a signal
  // handler.
  template <typename Use>
  bool walk(const Storage::Lease& lease, const Registers& registers, uint64_t vm_thread, Use use) {
    Workspace* workspace = workspaces_.take();
    if (workspace == nullptr) {
      return false;
    }

    Trace trace(lease.generation(), *workspace, depth_limit_);
    StackEnd end = StackEnd::memory_fault;
    run_guarded([&] { end = walker_.walk(registers, vm_threads_.describe(vm_thread), trace); });
    trace.end(end);

    if (end == StackEnd::outside_code || trace.has_gap()) {
      bell_.ring();
    }

    use(trace, end);
    workspaces_.give_back(workspace);
    return true;
  }

  uint64_t current_vm_thread() const { return vm_threads_.current(); }
  Storage& storage() const { return storage_; }

 private:
  Walker walker_;
  WorkspacePool workspaces_;
  const VmThreads& vm_threads_;
  Storage& storage_;
  size_t depth_limit_;
  Bell& bell_;
};

}  // namespace hotlens::agent
