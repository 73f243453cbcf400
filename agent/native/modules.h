// The list of loaded modules, which signal handlers search while it grows.
#pragma once

#include <mutex>

#include "agent/native/module.h"

namespace hotlens::agent {

class Modules {
 public:
  // Catches up with the dynamic linker. Cheap if nothing has changed.
  void refresh();

  // Safe in a signal handler. A module lives as long as the list, also once it is unloaded.
  const Module* find(RuntimeAddress code) const;
  uint32_t size() const { return count_; }
  const Module& operator[](uint32_t index) const { return *modules_[index]; }

 private:
  static constexpr size_t most_modules = 8192;

  struct Refresh;

  // False if the refresh can stop.
  bool visit(const dl_phdr_info& loaded, Refresh& refresh);

  std::mutex mutex_;
  uint64_t loads_and_unloads_ = UINT64_MAX;
  std::array<std::unique_ptr<Module>, most_modules> modules_;
  std::atomic<uint32_t> count_ = 0;
};

}  // namespace hotlens::agent
