// Takes one stack into the storage. Every sampler that has a thread's registers goes through it.
#pragma once

#include "agent/hotspot/walker.h"
#include "agent/jvm/jvm.h"

namespace hotlens::agent {

class StackSource {
 public:
  // The bell rings when a walk meets code of a library that may be new.
  StackSource(Jvm& jvm, Storage& storage, size_t depth_limit, Bell& bell)
      : vm_threads_(*jvm.vm_threads), storage_(storage), depth_limit_(depth_limit), bell_(bell) {
    if (walker_memory_) {
      walker_ = new (walker_memory_.data()) Walker(*jvm.layout, jvm.modules, jvm.collections);
    }
  }

  StackSource(const StackSource&) = delete;
  ~StackSource() {
    if (walker_ != nullptr) {
      walker_->~Walker();
    }
  }

  // Walks, then calls `use(trace, end)`. False if there was no room to work in. Safe in a signal
  // handler.
  template <typename Use>
  bool walk(const Storage::Lease& lease, const Registers& registers, uint64_t vm_thread, Use use) {
    Workspace* workspace = walker_ != nullptr ? workspaces_.take() : nullptr;
    if (workspace == nullptr) {
      return false;
    }

    Trace trace(lease.generation(), *workspace, depth_limit_);
    StackEnd end = StackEnd::memory_fault;
    run_guarded([&] { end = walker_->walk(registers, vm_threads_.describe(vm_thread), trace); });
    trace.end(end);

    if (end == StackEnd::outside_code || trace.has_gap()) {
      bell_.ring();
    }

    use(trace, end);
    workspaces_.give_back(workspace);
    return true;
  }

  // A walk waits mostly for memory, so its first load starts as early as it can.
  void prefetch(const Registers& registers) const {
    if (walker_ != nullptr) {
      walker_->prefetch(registers);
    }
  }

  uint64_t current_vm_thread() const { return vm_threads_.current(); }
  Storage& storage() const { return storage_; }

 private:
  // The walker's caches share one huge page.
  static constexpr size_t walker_bytes = 2 << 20;
  static_assert(sizeof(Walker) <= walker_bytes);
  Mapping walker_memory_ = Mapping::zeroed_in_huge_pages(walker_bytes);
  Walker* walker_ = nullptr;

  WorkspacePool workspaces_;
  const VmThreads& vm_threads_;
  Storage& storage_;
  size_t depth_limit_;
  Bell& bell_;
};

}  // namespace hotlens::agent
